import { Mail, MessageSquare, Webhook, type LucideIcon } from "lucide-react";
import type { ChannelView } from "@/lib/features/notifications/channel-view";

export const CHANNEL_KINDS: Record<ChannelView["kind"], { label: string; icon: LucideIcon }> = {
  slack: { label: "Slack-compatible", icon: MessageSquare },
  webhook: { label: "Signed webhook", icon: Webhook },
  email: { label: "Email", icon: Mail },
};
