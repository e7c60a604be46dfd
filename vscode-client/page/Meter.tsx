import type { Layer, Limit, Preview } from "../src/protocol";
import { amount, figure, headroom, isOver, usage } from "../src/wording";
import { layerColour } from "./fates";
import { send } from "./host";
import { Icon } from "./widgets";

/** The headroom, over a bar: what is sent, layer by layer, then what is lost. */
export function Meter({ preview }: { preview: Preview }) {
  const [tightest] = preview.limits;
  const whole = preview.limits.find((limit) => !limit.path && limit.unit === preview.unit);
  return (
    <div class="meter">
      <div class="headline" role="status">
        {tightest ? (
          <strong class={isOver(tightest) ? "with-icon warning" : "with-icon pass"}>
            <Icon name={isOver(tightest) ? "warning" : "pass"} />
            {headroom(tightest)}
          </strong>
        ) : (
          <strong>{amount(preview.sent, preview.unit)}</strong>
        )}
        <span class="dim">{tightest ? usage(tightest) : "No limit applies"}</span>
      </div>
      <Bar preview={preview} limit={whole} />
    </div>
  );
}

function Bar({ preview, limit }: { preview: Preview; limit: Limit | undefined }) {
  const { layers, unit } = preview;
  const lostOf = (layer: Layer) => Math.max(0, layer.size - layer.sent);
  const sent = layers.reduce((sum, layer) => sum + layer.sent, 0);
  const lost = layers.reduce((sum, layer) => sum + lostOf(layer), 0);
  const scale = Math.max(sent + lost, limit?.value ?? 0, 1);
  const share = (size: number) => `${(100 * size) / scale}%`;
  const segment = (layer: Layer, size: number, look: string, outcome: string) =>
    size > 0 && (
      <span
        class={`segment ${look}`}
        style={{ width: share(size) }}
        title={`${layer.label}: ${amount(size, unit)} ${outcome}`}
        onClick={() => layer.source && send({ type: "reveal", source: layer.source })}
      />
    );
  return (
    <>
      <div class="bar" aria-hidden="true">
        {layers.map((layer, index) => segment(layer, layer.sent, layerColour(index), "sent"))}
        {layers.map((layer) => segment(layer, lostOf(layer), "hatched", "lost"))}
        {limit && <span class="limit" style={{ left: share(limit.value) }} />}
      </div>
      <div class="legend dim">
        <span>
          <span class={`swatch ${layerColour(0)}`} />
          {figure(preview.sent)} sent
        </span>
        {lost > 0 && (
          <span>
            <span class="swatch hatched" />
            {figure(lost)} lost
          </span>
        )}
        {limit && (
          <span>
            <span class="swatch tick" />
            {figure(limit.value)} limit
          </span>
        )}
      </div>
    </>
  );
}
