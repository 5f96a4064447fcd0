import { z } from "zod";

export const providerSchema = z.enum(["openai", "anthropic", "gemini"]);
export type Provider = z.infer<typeof providerSchema>;

/** The wire formats whose requests are counted and metered. */
export const apiSchema = z.enum(["chat", "responses", "messages", "gemini"]);
export type Api = z.infer<typeof apiSchema>;

export const PROVIDER_OF: Readonly<Record<Api, Provider>> = {
  chat: "openai",
  responses: "openai",
  messages: "anthropic",
  gemini: "gemini",
};
