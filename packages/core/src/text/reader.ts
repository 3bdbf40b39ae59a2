/** Who reads this process's messages. A bundle's user has its file, and cannot change the plan. */
let bundleFile: string | undefined;

/** From now on, messages are for the user of a bundle, who runs it as `file`. */
export function speakToCustomer(file: string | undefined): void {
  bundleFile = file;
}

export function isForCustomer(): boolean {
  return bundleFile !== undefined;
}

/** Advice that takes a change to the plan or its files. A bundle's user is told to pass it on. */
export function forAuthor(advice: string): string {
  return bundleFile === undefined ? advice : `For the vendor: ${advice}`;
}

/** What the reader can do, and what only the plan's author can. The author gets one text, `ofAuthor`. */
export function adviceFor(ofAuthor: string, ofCustomer: { can: string; vendor: string }): string {
  return bundleFile === undefined ? ofAuthor : `${ofCustomer.can} ${forAuthor(ofCustomer.vendor)}`;
}

/** A command as the reader would type it, such as `slipway role` or `./shop role`. */
export function commandLine(command: string): string {
  return `${bundleFile ?? 'slipway'} ${command}`;
}
