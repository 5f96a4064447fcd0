import clsx from "clsx";
import { LoaderCircle, Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { useEffect, useId, useState, type KeyboardEvent, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { revealed } from "@/components/ui/reveal";
import { counted } from "@/components/ui/words";
import { matching, type Destination } from "./destinations";
import { RECORD_KINDS } from "./kinds";
import { useRecords, type Records } from "./use-records";

interface Option {
  key: string;
  title: string;
  detail?: string;
  tag?: string;
  choose: () => void;
}

interface Props {
  destinations: Destination[];
  go: (href: string) => void;
  showShortcuts: () => void;
}

const SHORTCUTS = { label: "Keyboard shortcuts", also: "keys help" };
const MORE = "more";

function statusOf({ isSearching, error, more, hits }: Records, text: string, pages: number): string {
  if (error) return `Records could not be searched. ${error}`;
  if (isSearching) return "Searching…";
  if (text === "") return "Type some words, or paste a ref, an id, an address, a commit or a ticket.";
  const count = pages + hits.length;
  if (count > 0)
    return `${counted(count, "result")}.${more ? " To find older ones, go to the end of the list." : ""}`;
  return more ? "Nothing matches among the newest records." : "Nothing matches.";
}

/** A combobox: the focus stays in the field, and the arrow keys move through the list. */
export function PaletteSearch({ destinations, go, showShortcuts }: Props): ReactNode {
  const listId = useId();
  const [typed, setTyped] = useState("");
  // By its key, so that records which arrive later cannot change what Enter opens.
  const [activeKey, setActiveKey] = useState<string>();
  const text = typed.trim();
  const records = useRecords(text);
  const { hits, more, error, isSearching } = records;

  const pages = matching<Destination | typeof SHORTCUTS>([...destinations, SHORTCUTS], text).map(
    (page): Option => ({
      key: page.label,
      title: page.label,
      tag: "href" in page ? (page.isTask ? "Task" : "Page") : "Help",
      choose: "href" in page ? () => go(page.href) : showShortcuts,
    }),
  );
  const options: Option[] = [
    ...pages,
    ...hits.map(({ kind, id, title, detail, href }) => ({
      key: kind + id,
      title: revealed(title),
      detail: revealed(detail),
      tag: RECORD_KINDS[kind],
      choose: () => go(href),
    })),
    ...(more ? [{ key: MORE, title: error ? "Try again" : "Search further back", choose: more }] : []),
  ];
  // Once the last records have come, the first of them takes the place of the option that asked for them.
  const [moreAt, setMoreAt] = useState(0);
  const found = options.findIndex(({ key }) => key === activeKey);
  const active = found >= 0 ? found : activeKey === MORE ? Math.min(moreAt, options.length - 1) : 0;
  const activeId = options[active] && `${listId}-${active}`;

  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId, text]);

  function choose(index: number): void {
    setActiveKey(options[index]?.key);
    setMoreAt(index);
    options[index]?.choose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.nativeEvent.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) setActiveKey(options.at((active + step) % options.length)?.key);
    else if (!event.repeat) choose(active);
  }

  const Icon = isSearching ? LoaderCircle : Search;
  return (
    <>
      <div className="flex items-center gap-2.5 border-b pr-2 pl-4">
        <Icon
          className={clsx("text-muted size-4 shrink-0", isSearching && "motion-safe:animate-spin")}
          aria-hidden
        />
        <input
          role="combobox"
          aria-label="Find a record or a page"
          aria-autocomplete="list"
          aria-controls={listId}
          aria-expanded={options.length > 0}
          aria-activedescendant={activeId}
          placeholder="Find a record or a page"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          enterKeyHint="go"
          className="placeholder:text-muted h-12 min-w-0 grow bg-transparent text-[16px] outline-none sm:text-base"
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            setActiveKey(undefined);
          }}
          onKeyDown={onKeyDown}
        />
        <Dialog.Close asChild>
          <Button variant="quiet" size="small">
            Close
          </Button>
        </Dialog.Close>
      </div>
      <ul
        id={listId}
        role="listbox"
        aria-label="Results"
        hidden={options.length === 0}
        tabIndex={-1}
        className="max-h-[min(26rem,55dvh)] scroll-py-1.5 overflow-y-auto overscroll-contain border-b p-1.5"
        onMouseDown={(event) => event.preventDefault()}
      >
        {options.map(({ key, title, detail, tag }, index) => (
          <li
            key={key}
            id={`${listId}-${index}`}
            role="option"
            aria-selected={index === active}
            className="aria-selected:bg-accent-soft aria-selected:outline-accent/50 flex min-h-10 cursor-pointer items-center gap-3 rounded-md px-2.5 py-1.5 text-sm -outline-offset-1 aria-selected:outline sm:min-h-8"
            onPointerMove={() => setActiveKey(key)}
            onClick={() => choose(index)}
          >
            <span className="min-w-0 grow">
              <bdi className={clsx("block truncate text-left font-medium", key === MORE && "text-accent")}>
                {title}
              </bdi>
              {detail && <bdi className="text-muted block truncate text-left text-xs">{detail}</bdi>}
            </span>
            <span className="text-muted shrink-0 text-xs">{tag}</span>
          </li>
        ))}
      </ul>
      <p role="status" className={clsx("px-4 py-2.5 text-xs", error ? "text-bad font-medium" : "text-muted")}>
        {statusOf(records, text, pages.length)}
      </p>
    </>
  );
}
