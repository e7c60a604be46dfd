import { useEffect, useState } from "preact/hooks";
import type { Message, Run } from "../src/protocol";
import { amount } from "../src/wording";
import { FATE_WORDS } from "./fates";
import { send } from "./host";
import { ControlledPane, IconButton } from "./widgets";

/** The text as the agent gets it, with what it loses marked where it would have been. */
export function MessagePane(props: {
  message: Message | null;
  open: boolean;
  onToggle: (open: boolean) => void;
}) {
  const hasLoss = props.message?.runs.some(({ fate }) => fate !== "kept");
  const buttons = (
    <>
      {hasLoss && (
        <IconButton icon="arrow-down" label="Go to the next lost text" onClick={showNextLoss} />
      )}
      <CopyButton />
    </>
  );
  return (
    <ControlledPane title="Message" aside={buttons} {...props}>
      <div class="message">
        {props.message?.runs.map((run, index) => (
          <RunView key={index} run={run} />
        ))}
      </div>
    </ControlledPane>
  );
}

/** The first one below the middle of the page, or else the first of all. */
function showNextLoss(): void {
  const captions = [...document.querySelectorAll(".lost .caption")];
  const next = captions.find((each) => each.getBoundingClientRect().top > innerHeight / 2);
  (next ?? captions[0])?.scrollIntoView({ block: "center" });
}

function CopyButton() {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = () => {
    send({ type: "copy" });
    setCopied(true);
  };
  return <IconButton icon={copied ? "check" : "copy"} label="Copy the message" onClick={copy} />;
}

function RunView({ run }: { run: Run }) {
  const { source } = run;
  const gap = run.omitted > 0 && (
    <button class="link gap" onClick={() => send({ type: "run", action: "openRendered" })}>
      … {amount(run.omitted, "more characters")}
    </button>
  );
  if (run.fate === "kept") {
    return (
      <>
        {run.text}
        {gap}
      </>
    );
  }
  return (
    <div class="lost">
      <button class="caption" onClick={() => source && send({ type: "reveal", source })}>
        <span class="fate loss">{FATE_WORDS[run.fate]}</span>{" "}
        {source && `${source.path}:${source.startLine + 1}-${source.endLine + 1}`}
      </button>
      <del>{run.text.replace(/^\n+/, "").trimEnd()}</del>
      {gap}
    </div>
  );
}
