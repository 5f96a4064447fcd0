import { cookies } from "next/headers";
import { THEME_COOKIE, THEMES, type Theme } from "@/components/shell/theme";

export async function chosenTheme(): Promise<Theme> {
  const chosen = (await cookies()).get(THEME_COOKIE)?.value;
  return THEMES.find((theme) => theme === chosen) ?? "system";
}
