"use client";

import { Ban, Check, CircleAlert, Clock, RotateCw } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { retryDelivery } from "@/app/actions/notifications";
import { ActionButton } from "@/components/ui/action-button";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import { RelativeTime } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import type { DeliveryView } from "@/lib/features/notifications/delivery-view";

const STATUSES: Record<DeliveryView["status"] | "retrying", BadgeLook> = {
  pending: { label: "Sending", icon: Clock },
  retrying: { label: "Retrying", tone: "warn", icon: RotateCw },
  sent: { label: "Sent", tone: "good", icon: Check },
  failed: { label: "Failed", tone: "bad", icon: CircleAlert },
  cancelled: { label: "Cancelled", icon: Ban },
};

const OCCASIONS = {
  request: "New approval",
  escalation: "Escalation",
  test: "Test",
  rollback: "Rollback",
  scan: "Scan findings",
  anomaly: "Anomaly",
  plan: "Plan",
  rollout: "Rollout",
};

function Row({ delivery, mayRetry }: { delivery: DeliveryView; mayRetry: boolean }): ReactNode {
  const {
    id,
    status,
    occasion,
    approvalId,
    rollbackId,
    scanId,
    anomalyId,
    planId,
    rolloutId,
    intentRef,
    channelName,
    recipient,
    attempts,
    cause,
    nextAttemptAt,
  } = delivery;
  const href = approvalId
    ? `/approvals/${approvalId}`
    : rollbackId
      ? `/rollbacks/${rollbackId}`
      : anomalyId
        ? `/anomalies/${anomalyId}`
        : planId
          ? `/plans/${planId}`
          : rolloutId
            ? `/rollouts/${rolloutId}`
            : scanId && `/world-model/scans/${scanId}`;
  return (
    <li className="flex flex-wrap items-start gap-x-3 gap-y-1.5 px-4 py-2.5 text-sm">
      <span className="flex w-22 shrink-0">
        <Badge {...STATUSES[status === "pending" && cause ? "retrying" : status]} />
      </span>
      <div className="min-w-0 grow basis-full max-sm:order-1 sm:basis-0">
        <p className="wrap-anywhere">
          {href ? (
            <Link href={href} prefetch={false} className="link font-medium">
              {OCCASIONS[occasion]}
            </Link>
          ) : (
            <span className="font-medium">{OCCASIONS[occasion]}</span>
          )}{" "}
          to <bdi>{recipient ?? channelName}</bdi>
          <span className="text-muted">
            {[recipient && channelName, intentRef].map((note) => note && ` · ${note}`)}
          </span>
        </p>
        {(cause !== undefined || attempts > 1) && (
          <p className="text-muted text-xs wrap-anywhere">
            {cause && <span className="text-bad">{cause} </span>}
            {counted(attempts, "attempt")}
            {nextAttemptAt && (
              <>
                , the next <RelativeTime iso={nextAttemptAt} />
              </>
            )}
            .
          </p>
        )}
      </div>
      {mayRetry && delivery.retryable && (
        <div className="max-sm:order-2">
          <ActionButton variant="secondary" act={() => retryDelivery({ id })}>
            Retry now
          </ActionButton>
        </div>
      )}
      <span className="text-muted ml-auto w-20 shrink-0 text-right text-xs leading-5">
        <RelativeTime iso={delivery.createdAt} />
      </span>
    </li>
  );
}

export function DeliveryList({
  deliveries,
  mayRetry,
}: {
  deliveries: DeliveryView[];
  mayRetry: boolean;
}): ReactNode {
  return (
    <ul className="divide-y">
      {deliveries.map((delivery) => (
        <Row key={delivery.id} delivery={delivery} mayRetry={mayRetry} />
      ))}
    </ul>
  );
}
