import type TurndownService from "turndown";

const MAX_SPAN = 50;

/** Makes `turndown` write data tables as pipe tables, and tables that only lay out a page as paragraphs. */
export function addTableRules(turndown: TurndownService): void {
  const cellTexts = new Map<Element, string>();
  turndown.addRule("tableCell", {
    filter: ["th", "td", "caption"],
    replacement(content, cell) {
      cellTexts.set(cell, content.trim());
      return `\n\n${content}\n\n`;
    },
  });
  turndown.addRule("table", {
    filter: "table",
    replacement(content, table) {
      const rows = children(table, /^T(?:HEAD|BODY|FOOT)$/).flatMap((section) => children(section, /^TR$/));
      const grid = layOut(rows, (cell) => inline(cellTexts.get(cell) ?? ""));
      const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
      const hasHeader = rows[0]?.querySelector("th") || rows[0]?.parentNode?.nodeName === "THEAD";
      const isLayout = table.querySelector("table, pre, h1, h2") || (width < 2 && !hasHeader);
      if (isLayout) return `\n\n${content}\n\n`;

      const caption = children(table, /^CAPTION$/).map((element) => cellTexts.get(element) ?? "");
      const header = (hasHeader && grid.shift()) || [];
      const padded = Array.from({ length: width }, (_, column) => header[column] ?? "");
      const lines = [padded, padded.map(() => "---"), ...grid].map((row) => `| ${row.join(" | ")} |`);
      return `\n\n${[...caption, lines.join("\n")].join("\n\n")}\n\n`;
    },
  });
}

/** Puts each cell in its column. Markdown has no spans, so the other places that a cell covers stay empty. */
function layOut(rows: readonly Element[], textOf: (cell: Element) => string): string[][] {
  const grid = rows.map((): string[] => []);
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of children(row, /^T[HD]$/)) {
      while (grid[top]?.[left] !== undefined) left++;
      grid.slice(top, top + span(cell, "rowspan")).forEach((line, down) => {
        for (let right = 0; right < span(cell, "colspan"); right++) {
          line[left + right] = down === 0 && right === 0 ? textOf(cell) : "";
        }
      });
    }
  });
  return grid;
}

function span(cell: Element, attribute: string): number {
  const size = parseInt(cell.getAttribute(attribute) ?? "", 10);
  return size > 1 ? Math.min(size, MAX_SPAN) : 1;
}

function children(parent: Element, name: RegExp): Element[] {
  return Array.from(parent.children).filter((child) => name.test(child.nodeName));
}

function inline(markdown: string): string {
  const lines = markdown.split("\n").map((line) => line.trim());
  return lines.filter(Boolean).join("<br>").replaceAll("|", "\\|");
}
