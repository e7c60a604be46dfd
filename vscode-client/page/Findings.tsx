import { useEffect, useState } from "preact/hooks";
import type { Finding } from "../src/protocol";
import type { Fix } from "../src/sidebar/messages";
import { amount } from "../src/wording";
import { send, useMessages } from "./host";
import { FileLabel, Icon, Pane } from "./widgets";

const SHOWN_AT_FIRST = 2;
/** Each fix is proven by a rebuild, so they are asked for only once typing has paused. */
const PAUSE_MS = 600;

export function Findings({ findings }: { findings: Finding[] }) {
  const [count, setCount] = useState(SHOWN_AT_FIRST);
  return (
    <Pane title="Findings" aside={<span class="badge">{findings.length}</span>}>
      <ul class="findings">
        {findings.slice(0, count).map((finding, index) => {
          const key = `${index} ${finding.code} ${finding.source.uri}`;
          return <FindingItem key={key} id={key} finding={finding} />;
        })}
        {findings.length > count && (
          <li>
            <button class="link more" onClick={() => setCount(count + 10)}>
              Show {amount(Math.min(10, findings.length - count), "more findings")}
            </button>
          </li>
        )}
      </ul>
    </Pane>
  );
}

function FindingItem({ id, finding }: { id: string; finding: Finding }) {
  const [fixes, setFixes] = useState<Fix[]>([]);
  useMessages((message) => {
    if (message.type === "fixes" && message.key === id) setFixes(message.fixes);
  });
  useEffect(() => {
    const timer = setTimeout(() => send({ type: "listFixes", key: id, finding }), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [finding.message]);

  const { severity, source } = finding;
  return (
    <li>
      <button
        class={`finding with-icon ${severity}`}
        title={finding.message}
        onClick={() => send({ type: "reveal", source })}
      >
        <Icon name={severity === "information" ? "info" : severity} />
        <span class="cells">
          <FileLabel path={source.path} line={source.startLine + 1} />
          <span class="text dim">{finding.message}</span>
        </span>
      </button>
      {fixes.map(({ title, preferred }) => (
        <button
          key={title}
          class="fix link with-icon"
          onClick={() => send({ type: "applyFix", finding, title })}
        >
          <Icon name={preferred ? "lightbulb-autofix" : "lightbulb"} />
          <span>{title}</span>
        </button>
      ))}
    </li>
  );
}
