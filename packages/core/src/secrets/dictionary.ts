interface Branch {
  /** The text between its parent and it. */
  label: string;
  /** The entry that ends here. */
  entry: string | undefined;
  /** By the first code unit of their labels. */
  children: Map<number, Branch> | undefined;
}

/** A long run of one pattern matches at every place within itself, so it is compared once for its whole length. */
const LONG_LABEL = 256;

/**
 * Texts to look for, as a radix tree. Neither adding one nor a search takes longer for there being many, and nothing is
 * built anew in between, as an automaton or a regular expression would have to be.
 */
export class Dictionary {
  readonly #root: Branch = { label: '', entry: undefined, children: undefined };
  #longest = 0;

  /** The length of the longest entry. */
  get longest(): number {
    return this.#longest;
  }

  add(entry: string): void {
    this.#longest = Math.max(this.#longest, entry.length);
    let branch = this.#root;
    for (let at = 0; at < entry.length; at += branch.label.length) {
      const children = (branch.children ??= new Map<number, Branch>());
      const child = children.get(entry.charCodeAt(at));
      if (child) splitAt(child, sharedLength(child.label, entry, at));
      branch = child ?? { label: entry.slice(at), entry: undefined, children: undefined };
      children.set(entry.charCodeAt(at), branch);
    }
    branch.entry = entry;
  }

  /** Calls `found` wherever an entry stands in `text`, from left to right. They may overlap each other. */
  search(text: string, found: (entry: string, start: number) => void): void {
    const first = this.#root.children;
    if (!first) return;
    let matchedUntil: Map<Branch, number> | undefined;
    for (let start = 0; start < text.length; start++) {
      let at = start;
      let branch = first.get(text.charCodeAt(at));
      while (branch) {
        const { label, entry, children } = branch;
        const end = at + label.length;
        if (end > text.length || text.charCodeAt(end - 1) !== label.charCodeAt(label.length - 1)) break;
        const isLong = label.length > LONG_LABEL;
        if ((isLong && at < (matchedUntil?.get(branch) ?? 0)) || !text.startsWith(label, at)) break;
        if (isLong) (matchedUntil ??= new Map()).set(branch, end);
        if (entry !== undefined) found(entry, start);
        at = end;
        branch = at < text.length ? children?.get(text.charCodeAt(at)) : undefined;
      }
    }
  }

  /** Whether an entry that `counts` starts with `head`, or is it. */
  hasStart(head: string, counts: (entry: string) => boolean): boolean {
    let branch: Branch | undefined = this.#root;
    for (let at = 0; at < head.length; at += branch.label.length) {
      branch = branch.children?.get(head.charCodeAt(at));
      if (!branch || sharedLength(branch.label, head, at) < Math.min(branch.label.length, head.length - at))
        return false;
    }
    const pending = [branch];
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (next.entry !== undefined && counts(next.entry)) return true;
      pending.push(...(next.children?.values() ?? []));
    }
    return false;
  }
}

function sharedLength(label: string, text: string, at: number): number {
  let length = 0;
  while (length < label.length && label.charCodeAt(length) === text.charCodeAt(at + length)) length += 1;
  return length;
}

function splitAt(branch: Branch, length: number): void {
  if (length === branch.label.length) return;
  const rest = { ...branch, label: branch.label.slice(length) };
  branch.label = branch.label.slice(0, length);
  branch.entry = undefined;
  branch.children = new Map([[rest.label.charCodeAt(0), rest]]);
}
