const storageKey = "physcook-theme";

/** Light or dark: the system's choice, until the reader makes another. */
export class Theme {
  private readonly system = matchMedia("(prefers-color-scheme: dark)");
  private chosen: string | null = null;

  constructor(private readonly onChange: () => void) {
    try {
      this.chosen = localStorage.getItem(storageKey);
    } catch {
      // A sandboxed page has no storage.
    }
    this.apply();
    this.system.addEventListener("change", () => {
      this.apply();
      onChange();
    });
  }

  toggle(): void {
    this.chosen = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    this.apply();
    this.onChange();
    try {
      localStorage.setItem(storageKey, this.chosen);
    } catch {
      // The choice then lasts until the page is closed.
    }
  }

  private apply(): void {
    document.documentElement.dataset.theme = this.chosen ?? (this.system.matches ? "dark" : "light");
  }
}

/** The value of a custom property of the style sheet, such as "--fail". */
export function themeColor(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}
