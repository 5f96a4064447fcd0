import { useEffect } from "react";

const COUNT = /^\(\d+\+?\) /;

/** Puts the count before the tab's title, and keeps it there as Next replaces the title on each page. */
export function useTabCount(count: number): void {
  useEffect(() => {
    const prefix = count === 0 ? "" : `(${count > 99 ? "99+" : count}) `;
    const show = (wanted: string): void => {
      const bare = document.title.replace(COUNT, "");
      // Between two pages there is no title, and setting one would make an element that React does not own.
      if (bare !== "" && document.title !== wanted + bare) document.title = wanted + bare;
    };
    const observer = new MutationObserver(() => show(prefix));
    observer.observe(document, { childList: true, characterData: true, subtree: true });
    show(prefix);
    return () => {
      observer.disconnect();
      show("");
    };
  }, [count]);
}
