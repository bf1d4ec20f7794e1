/** Finds the page's elements, and writes into them. Text never goes in as markup. */

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) {
    throw new Error(`the page has no element #${id}`);
  }
  return found as T;
}

export function input(id: string): HTMLInputElement {
  return element<HTMLInputElement>(id);
}

export function onClick(id: string, action: () => void): void {
  element(id).addEventListener("click", action);
}

/** Shows a tool's result, as a headline over a line of detail. */
export function report(id: string, headline: string, detail: string): void {
  const output = element(id);
  if (output.textContent !== `${headline} ${detail}`) {
    const strong = document.createElement("strong");
    strong.textContent = headline;
    output.replaceChildren(strong, ` ${detail}`);
  }
}

/** Of the elements that have a `data-` attribute, shows only those in which it lists `value`. */
export function showOnly(attribute: string, value: string): void {
  for (const part of document.querySelectorAll<HTMLElement>(`[data-${attribute}]`)) {
    part.hidden = !part.dataset[attribute]?.split(" ").includes(value);
  }
}

/** Keeps one button of a group pressed, and tells of each choice. */
export function onChoice(id: string, choose: (value: string) => void): void {
  const buttons = element(id).querySelectorAll("button");
  for (const button of buttons) {
    button.addEventListener("click", () => {
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
      choose(button.value);
    });
  }
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function fileSize(bytes: number): string {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
