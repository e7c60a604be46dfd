// The page's line to the extension, and its memory, which lasts while the page is hidden.
import { useEffect, useState } from "preact/hooks";
import type { FromPage, ToPage } from "../src/sidebar/messages";

const host = acquireVsCodeApi<Record<string, unknown>>();

export function send(message: FromPage): void {
  host.postMessage(message);
}

export function useMessages(listener: (message: ToPage) => void, inputs: unknown[] = []): void {
  useEffect(() => {
    const relay = (event: MessageEvent<ToPage>) => listener(event.data);
    window.addEventListener("message", relay);
    return () => window.removeEventListener("message", relay);
  }, inputs);
}

export function useRemembered<Value>(key: string, initial: Value): [Value, (next: Value) => void] {
  const [value, setValue] = useState((host.getState()?.[key] as Value | undefined) ?? initial);
  const remember = (next: Value) => {
    host.setState({ ...host.getState(), [key]: next });
    setValue(next);
  };
  return [value, remember];
}
