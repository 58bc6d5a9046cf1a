// The address bar's fragment names what is open, so that every finding has a link.

import type { Asset, Finding } from "./report";

export interface Route {
  asset?: string;
  finding?: string;
  replay?: string;
  overview?: boolean;
}

/** The rule, and a number from its second finding on. A link then outlives changes to other rules' findings. */
export function findingKey(asset: Asset, finding: Finding): string {
  const rank = asset.findings.filter((other) => other.rule === finding.rule).indexOf(finding);
  return rank === 0 ? finding.rule : `${finding.rule}.${rank + 1}`;
}

export function routeHash({ overview, ...names }: Route): string {
  if (overview) return "#overview";
  const stated = Object.entries<string | undefined>(names).filter((entry): entry is [string, string] => !!entry[1]);
  return `#${new URLSearchParams(stated).toString().replaceAll("%2F", "/")}`;
}

export function currentRoute(): Route {
  const fields = new URLSearchParams(location.hash.slice(1));
  const field = (name: string) => fields.get(name) ?? undefined;
  return {
    asset: field("asset"),
    finding: field("finding"),
    replay: field("replay"),
    overview: fields.has("overview"),
  };
}
