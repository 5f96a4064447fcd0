import { Download, Upload } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { textOf } from "@/components/ui/file-text";
import { counted } from "@/components/ui/words";
import { MODEL_LIMITS } from "@/lib/engine/world-model/limits";

const MODEL_FILE = { noun: "model", name: "world_model.yaml", accept: ".yaml,.yml" };

interface Props {
  file?: typeof MODEL_FILE;
  yaml: string;
  onImport: (yaml: string) => void;
  onFault: (fault: string | undefined) => void;
}

/** In UTF-8, no UTF-16 unit takes more. */
const BYTES_PER_CHAR = 3;

export function FileButtons({ file: kind = MODEL_FILE, yaml, onImport, onFault }: Props): ReactNode {
  const picker = useRef<HTMLInputElement>(null);

  async function read(file: File): Promise<void> {
    const { modelChars } = MODEL_LIMITS;
    const text = file.size <= modelChars * BYTES_PER_CHAR ? await textOf(file) : undefined;
    if (text === undefined || text.length > modelChars)
      return onFault(
        `${file.name} is too large. A ${kind.noun} has at most ${counted(modelChars, "character")}.`,
      );
    if (text.includes("\0")) return onFault(`${file.name} is not a text file.`);
    onFault(undefined);
    onImport(text.replace(/\r\n?/g, "\n"));
  }

  function download(): void {
    const href = URL.createObjectURL(new Blob([yaml], { type: "application/yaml" }));
    Object.assign(document.createElement("a"), { href, download: kind.name }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <>
      <input
        ref={picker}
        type="file"
        accept={kind.accept}
        hidden
        onChange={({ currentTarget: input }) => {
          const file = input.files?.[0];
          if (file)
            read(file).catch(() => onFault(`${file.name} could not be read as UTF-8 or UTF-16 text.`));
          // Or choosing the same file again would do nothing.
          input.value = "";
        }}
      />
      <Button size="small" variant="quiet" onClick={() => picker.current?.click()}>
        <Upload aria-hidden /> Import
      </Button>
      <Button size="small" variant="quiet" onClick={download}>
        <Download aria-hidden /> Download
      </Button>
    </>
  );
}
