import { commandOf, type Container } from '../case/containers.ts';
import type { LogLine } from '../logs/lines.ts';

/** Something that a container tries to reach. */
export interface Address {
  readonly host: string;
  readonly port: number | undefined;
  /** The line or the setting that names it. */
  readonly source: string;
  /** `unresolved` and `unreached` are what its log says. `configured` is only what it is told to use. */
  readonly state: 'unresolved' | 'unreached' | 'configured';
  /** It is surely a host: a setting has it in a URL, or both a setting and the log name it. */
  readonly isSetting?: boolean;
}

const HOST = String.raw`[a-z\d][a-z\d.-]{0,252}`;
const UNRESOLVED =
  /no such host|bad address|ENOTFOUND|EAI_AGAIN|UnknownHost|NXDOMAIN|name or service not known|name resolution|(can't|cannot|could not|unable to|failed to|does not) (resolve|translate host)|can't find|unknown \w* ?(server )?host|host not found|not (be )?resolved|no address (for|associated)|lookup \S+/i;
export const UNREACHED =
  /refused|timed? ?out|deadline|unreachable|no route|ECONN|ETIMEDOUT|reset by peer|(can't|cannot|could not|unable to|failed to|error) (connect|contact|reach|dial)|connection (error|fail|attempt fail)|no (response|answer|contact|(\w+ )?connection)|no (\w+ )?(server|host|broker)s? (available|found|to )|not (answer|respond|be reached)|not (yet )?(reachable|ready|available|up)|unavailable|waiting (for|on)/i;

/** How programs name a host that they could not look up. */
const LOOKED_UP = new RegExp(
  String.raw`(?:lookup|bad address|ENOTFOUND|EAI_AGAIN|UnknownHostException:?|resolve(?: host(?:name)?| address)?:?|host name|can't find|server host|unknown host:?|no address for|in upstream) (?!(?:the|an?|any|its|this|that|for|of|to|failed|error) |(?:tcp|udp)[46]?/)['"]?(${HOST})(?::(\d+))?`,
  'gi',
);
/** Any word may stand before "port". It is a host if it is called one, is quoted, or is no plain word. */
const AS_HOST = String.raw`(?:(?<=\b(?:to|at|for|on|reach|host|server)[ :=]|["'=])|(?=[a-z\d]{1,63}[.-]))`;
/** A host with a port, in a URL or beside it, or an IP address. */
const WRITTEN = [
  String.raw`://(?:[^\s/@]*@)?(${HOST})(?::(\d+))?`,
  String.raw`(?<![\w./:@-])(${HOST}):(\d{2,5})\b`,
  String.raw`(?<![\w./:-])${AS_HOST}(${HOST})["']?(?: \([\d.]+\))?,? (?:on )?port[ =](\d+)`,
  String.raw`(?<![\w.$]|[\w})]-)(\d+\.\d+\.\d+\.\d+|${HOST}\.svc\b[a-z\d.-]*)(?![\w.:])()`,
].map((source) => new RegExp(source, 'g'));
/** How scripts name a host that they wait for. */
const IN_COMMAND = [
  String.raw`\bnc(?: +-[a-zA-Z]*w ?\d+| +-[a-zA-Z]+)* +(${HOST}) +(\d+)`,
  String.raw`\b(?:nslookup|getent hosts|ping(?: +-c ?\d+)?) +(${HOST})()`,
  String.raw` (?:-h|--host)[ =](${HOST})(?: +(?:-p|-P|--port)[ =]?(\d+))?`,
  String.raw`/dev/tcp/(${HOST})/(\d+)`,
].map((source) => new RegExp(source, 'g'));
const SOURCE_FILE =
  /\.(go|java|[cm]?[jt]sx?|py|rb|rs|c|cc|cpp|cs|h|hpp|php|scala|kt|groovy|clj|erl|exs?|lua|swift|zig|sh|sql|conf|cfg|ini|properties|ya?ml|json|toml|xml)$/;
/** A file and a line in it, as a program or a shell writes them before a message. */
const PLACE = new RegExp(
  String.raw`(?<![\w./@+-])(?:[\w./@+-]+${SOURCE_FILE.source.slice(0, -1)}(?::\d+)+\b|/[\w./@+-]+: (?:line )?\d+:)`,
  'g',
);
export const HOST_VARIABLE = /(HOST|HOSTNAME|SERVER|ADDR|ADDRESS|ENDPOINT|SERVICE)S?$/;

/** What these lines say could not be reached, in their order. */
export function addressesInLog(lines: readonly Pick<LogLine, 'text'>[]): Address[] {
  return lines.flatMap(({ text }) => {
    const state = UNRESOLVED.test(text) ? 'unresolved' : UNREACHED.test(text) ? 'unreached' : undefined;
    // The resolver's own address stands in such a line too.
    const named = state ? find([...WRITTEN, LOOKED_UP], text, text, state) : [];
    return named.filter(({ port }) => port !== 53);
  });
}

/** The hosts that a line names, whatever it says of them. */
export function addressesIn(line: string): Address[] {
  return find(WRITTEN, line, line, 'unreached');
}

/** Without its places in a source file, which look like a host with a port, and like a path. */
export function withoutPlaces(line: string): string {
  return line.replaceAll(PLACE, '');
}

/** The hosts in a container's command and variables. */
export function addressesInSpec(spec: Container['spec']): Address[] {
  const variables = new Map((spec.env ?? []).flatMap(({ name, value }) => (value ? [[name, value]] : [])));
  const command = commandOf(spec).replaceAll(
    /"?\$[({]?(\w+)[)}]?"?/g,
    (whole, name: string) => variables.get(name) ?? whole,
  );
  const inVariables = [...variables].flatMap(([name, value]): Address[] => {
    const source = `its variable ${name}`;
    if (!HOST_VARIABLE.test(name) || !new RegExp(`^${HOST}$`).test(value))
      return find(WRITTEN, value, source, 'configured').map((one) => ({
        ...one,
        isSetting: value.includes(`://${one.host}`),
      }));
    const port = Number(variables.get(name.replace(HOST_VARIABLE, 'PORT'))) || undefined;
    return [{ host: value, port, source, state: 'configured' }];
  });
  return [...find([...IN_COMMAND, ...WRITTEN], command, 'its command', 'configured'), ...inVariables];
}

/** Where a log says that its program listens. */
export function listenersIn(
  lines: readonly LogLine[],
): { host: string | undefined; port: number; source: string }[] {
  return lines.flatMap(({ text: source, level }) => {
    const text = withoutPlaces(source);
    const isNews =
      /listen|\bserving\b|accepting connections|\b(running|started|starting|bound|binding|available)\b.* (on|at)\b/i.test(
        text,
      );
    if (!isNews || level === 'error' || level === 'fatal' || UNREACHED.test(text)) return [];
    const places = text.matchAll(
      /(localhost|\d+\.\d+\.\d+\.\d+|\[[\da-f:]*\]|\*)?"?(?:(?<=localhost|\.\d+|[\]*\s"=]):|,? port(?:\(s\))?[ =:]+|(?<=\blisten(?:ing on)?) )(\d{2,5})\b(?![:.]\d)/gi,
    );
    return [...places].map(([, host, port]) => ({ host, port: Number(port), source }));
  });
}

export function isLoopback(host: string | undefined): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(host ?? '');
}

function find(patterns: readonly RegExp[], text: string, source: string, state: Address['state']): Address[] {
  const found = patterns.flatMap((pattern) => [...text.slice(0, 10_000).matchAll(pattern)]);
  const byHost = new Map<string, Address>();
  for (const [, written = '', port] of found) {
    const host = written.toLowerCase().replace(/\.+$/, '');
    if (/^\d+$|^0\.0\.0\.0$/.test(host) || SOURCE_FILE.test(host) || byHost.get(host)?.port) continue;
    byHost.set(host, { host, port: Number(port) || undefined, source, state });
  }
  return [...byHost.values()];
}
