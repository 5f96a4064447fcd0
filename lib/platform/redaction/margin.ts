/** How far past a cut a text is searched, for a secret that straddles the cut and for a host's closing remarks. */
export const MARGIN_CHARS = 20_000;
