"use client";

import { usePathname, useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { withQuery, type Query } from "./address";
import { Select, type Option } from "./field";

interface Props {
  label: string;
  name: string;
  value: string;
  options: readonly Option[];
  /** The address's other parameters. */
  kept: Query;
}

/** A choice that the address holds, for a part of a page. The page does not scroll. */
export function AddressSelect({ kept, ...props }: Props): ReactNode {
  const [router, path] = [useRouter(), usePathname()];
  return (
    <div className="[&_label]:text-muted w-full sm:w-80 [&_label]:mb-1 [&_label]:text-xs">
      <Select
        {...props}
        onChange={({ target }) =>
          router.push(withQuery(path, { ...kept, [props.name]: target.value }), { scroll: false })
        }
      />
    </div>
  );
}
