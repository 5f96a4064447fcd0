import type { ReactNode } from "react";
import { Annotated, Fact, Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/page";
import type { AgentView } from "@/lib/features/agents/agents";
import type { EndpointView } from "@/lib/features/endpoints/manage-endpoint";
import { RemoveEndpoint, UseA2aAgent, UseModel } from "./endpoint-dialogs";

interface Props {
  agent: AgentView;
  endpoint: EndpointView;
  manages: boolean;
}

export function EndpointCard({ agent: { id, name, disabled }, endpoint, manages }: Props): ReactNode {
  const { kind, target, fallback, protocol, hasToken, timeoutSeconds, keyRevoked } = endpoint;
  const agent = { id, name };
  const controls = (
    <div className="flex flex-wrap gap-2">
      {!disabled && <UseA2aAgent agent={agent} />}
      {!disabled && <UseModel agent={agent} />}
      {kind !== "none" && <RemoveEndpoint agent={agent} />}
    </div>
  );
  return (
    <Card title="Endpoint" aside={manages && controls}>
      {kind === "none" && (
        <p className="text-muted text-sm">
          None. In a role, this agent fetches its handoffs itself. With an endpoint, Remit sends them to an
          A2A agent or a model.
        </p>
      )}
      {keyRevoked && (
        <Notice tone="warn" title="Its key has been revoked">
          The model answers nothing until an admin registers it again.
        </Notice>
      )}
      {kind === "a2a" && (
        <Facts>
          <Fact label="A2A agent">
            <Annotated note={`${protocol}, with ${hasToken ? "a" : "no"} bearer token`}>{target}</Annotated>
          </Fact>
        </Facts>
      )}
      {kind === "model" && (
        <Facts>
          <Fact label="Model">
            <Annotated note={`Through the gateway, with ${timeoutSeconds} s for each request`}>
              {target}
            </Annotated>
          </Fact>
          <Fact label="Fallback">{fallback ?? "None"}</Fact>
        </Facts>
      )}
    </Card>
  );
}
