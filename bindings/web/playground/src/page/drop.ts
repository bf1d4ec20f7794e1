/** Takes files that are dropped anywhere on the page. */

export function watchDrops(take: (files: File[]) => void): void {
  const highlight = (isOn: boolean): void => void document.body.classList.toggle("dropping", isOn);
  window.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      highlight(true);
    }
  });
  window.addEventListener("dragleave", () => highlight(false));
  window.addEventListener("drop", (event) => {
    highlight(false);
    if (event.dataTransfer?.files.length) {
      event.preventDefault();
      take([...event.dataTransfer.files]);
    }
  });
}
