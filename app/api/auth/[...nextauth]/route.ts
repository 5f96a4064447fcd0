import nextAuth from "next-auth";
import type { NextRequest } from "next/server";
import { authOptions } from "@/app/_server/auth-options";

function handle(
  request: NextRequest,
  context: { params: Promise<{ nextauth: string[] }> },
): Promise<Response> {
  return nextAuth(request, context, authOptions()) as Promise<Response>;
}

export { handle as GET, handle as POST };
