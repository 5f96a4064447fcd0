import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Corrections } from "./corrections";
import { readRequest, type Reading, type Request } from "./read-request";

const PAUSE_MS = 200;

export interface ReadingState {
  /** The last that succeeded, so that a refused correction can still be put right. */
  reading?: Reading | undefined;
  problem?: string | undefined;
  stale: boolean;
}

/** Reads the request again whenever typing pauses. */
export function useReading(request: Request, corrections: Corrections): ReadingState {
  const [settled, setSettled] = useState({ request, corrections });
  const [reading, setReading] = useState<Reading>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled({ request, corrections }), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [request, corrections]);

  const { data, isError, isFetching } = useQuery({
    queryKey: ["reading", settled],
    queryFn: () => readRequest(settled.request, settled.corrections),
    enabled: settled.request.rawInput.trim() !== "",
    placeholderData: keepPreviousData,
  });
  if (data?.ok && data.value !== reading) setReading(data.value);

  if (request.rawInput.trim() === "") return { stale: false };
  return {
    reading,
    problem: isError ? "Remit is not answering." : data?.ok === false ? data.problem.detail : undefined,
    stale: isFetching || settled.request !== request || settled.corrections !== corrections,
  };
}
