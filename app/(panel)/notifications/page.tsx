import { Bell, Send } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { loadChannels, loadTeams } from "@/app/_server/directory";
import { oneOf, readQuery, type PageProps } from "@/app/_server/query";
import { AddChannel, ChannelControls } from "@/components/notifications/channel-dialogs";
import { ChannelList } from "@/components/notifications/channel-list";
import { DeliveryList } from "@/components/notifications/delivery-list";
import { KeepCurrent } from "@/components/shell/keep-current";
import { FilterBar } from "@/components/ui/filter-bar";
import { Notice } from "@/components/ui/notice";
import { namedOptions, optionsOf } from "@/components/ui/options";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { can } from "@/lib/engine/access/permissions";
import { isLoopback } from "@/lib/interfaces/http/address";
import { getBridge } from "@/lib/interfaces/panel/bridge";

export const metadata: Metadata = { title: "Notifications" };

const OUTCOMES = { failed: { label: "Failed" }, sent: { label: "Sent" } };

export default async function NotificationsPage(props: PageProps): Promise<ReactNode> {
  const { role } = await requireViewer("notification:read");
  const { channelId, outcome, cursor } = await readQuery(props);
  const filters = { channelId, outcome: oneOf(["failed", "sent"] as const, outcome) };
  const { items, nextCursor } = await load("listDeliveries", { ...filters, cursor, limit: PAGE_SIZE });
  // Read second, so that a channel's state is never older than the deliveries that it turns on.
  const channels = await loadChannels();
  const choices = can(role, "channel:manage") && {
    teams: namedOptions(await loadTeams()),
    hasMailServer: (await load("getNotificationHealth", {})).hasMailServer,
  };
  const header = (
    <PageHeader
      title="Notifications"
      lead="Where approvals are announced, and whether each message arrived."
      actions={choices && <AddChannel {...choices} />}
    />
  );
  if (channels.length === 0) {
    return (
      <>
        {header}
        <Card flush>
          <EmptyState icon={Bell} title="No channels yet">
            {choices ? "Add" : "An admin can add"} a chat, a webhook or email, so that approvals reach people
            who are not watching this panel.
          </EmptyState>
        </Card>
      </>
    );
  }

  return (
    <>
      {header}
      {isLoopback(new URL(getBridge().publicUrl).host) && (
        <Notice title="Links in messages open only on this server's machine">
          Set REMIT_PUBLIC_URL to the address that people use.
        </Notice>
      )}
      <Card title="Channels" flush>
        <ChannelList
          channels={channels}
          controls={choices ? (channel) => <ChannelControls channel={channel} {...choices} /> : undefined}
        />
      </Card>
      <FilterBar
        values={filters}
        filters={[
          { name: "channelId", label: "Channel", options: namedOptions(channels) },
          { name: "outcome", label: "Outcome", options: optionsOf(OUTCOMES) },
        ]}
      />
      <Card title="Deliveries" flush>
        {items.length > 0 ? (
          <DeliveryList deliveries={items} mayRetry={can(role, "notification:retry")} />
        ) : (
          <EmptyState
            icon={Send}
            title={
              (filters.channelId ?? filters.outcome) ? "No message matches these filters" : "No messages yet"
            }
          />
        )}
      </Card>
      <KeepCurrent busy={items.some(({ status }) => status === "pending")} />
      <Pager path="/notifications" query={{ ...filters, cursor }} nextCursor={nextCursor} />
    </>
  );
}
