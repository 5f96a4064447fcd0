import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load } from "@/app/_server/call";
import { readQuery, type PageProps } from "@/app/_server/query";
import { withQuery } from "@/components/ui/address";
import { ButtonLink } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { YamlLines } from "@/components/world-model/yaml-lines";
import { SectionHeader } from "../section-header";

export const metadata: Metadata = { title: "The whole world model" };

export default async function DocumentPage(props: PageProps): Promise<ReactNode> {
  const { version: wanted } = await readQuery(props);
  const { version, yaml } = await load("getWorldModel", { version: wanted });
  const inForce = wanted ? (await load("listVersions", { limit: 1 })).items[0]?.version : version;
  return (
    <>
      <SectionHeader
        tab="Document"
        lead={`All of version ${version}, with its profiles, approval rules, environments and limits.`}
      />
      {version !== inForce && (
        <Notice
          tone="warn"
          title={`This is an earlier version. Version ${inForce} is in force.`}
          action={
            <ButtonLink
              href={withQuery("/world-model/history", { from: version })}
              size="small"
              className="text-ink"
            >
              Compare with now
            </ButtonLink>
          }
        />
      )}
      <CodeBlock label="YAML" text={yaml} tall>
        <YamlLines text={yaml} />
      </CodeBlock>
    </>
  );
}
