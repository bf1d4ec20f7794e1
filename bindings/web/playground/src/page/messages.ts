/** The notices that float over the view. */

import { element } from "./dom.js";

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function showMessage(text: string, kind: "error" | "warning"): void {
  element("message").className = kind;
  element("message").hidden = false;
  element("message-text").textContent = text;
}

export function showError(error: unknown): void {
  showMessage(describe(error), "error");
}

export function clearMessage(): void {
  element("message").hidden = true;
  element("message-text").textContent = "";
}

/** Says what the page is waiting for, or with `null` that it waits no more. */
export function showBusy(text: string | null): void {
  element("busy").hidden = text === null;
  element("busy").textContent = text;
}

/** Runs an action, and shows its error if the library refuses it. */
export function attempt(action: () => void): void {
  try {
    action();
  } catch (error) {
    showError(error);
  }
}
