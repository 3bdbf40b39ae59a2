import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineHandler, defineStep, SlipwayError, type StepContext } from 'slipway/define';

export interface HostsOptions {
  /** A file in the format of /etc/hosts. */
  file: string;
  /** Addresses by host name. */
  addresses: Record<string, string>;
}

/** All that the handler needs once the step has left the plan. */
interface Line {
  path: string;
  host: string;
  address: string;
}

/** Reads, writes and removes a line, by its data alone. */
export const hostLine = defineHandler<Line>({
  apiVersion: 'hosts.example.com/v1',
  kind: 'Host',
  read: ({ data }, context) => read(data, context),
  apply: ({ data }, context) => write(data, [`${data.address} ${suffixOf(data, context)}`], context),
  observe({ data }, context) {
    const live = read(data, context);
    if (!live) return undefined;
    const state = live.address === data.address ? 'ready' : 'failed';
    return { state, message: `it leads to ${live.address}` };
  },
  remove: ([{ data }], context) => write(data, [], context),
});

/** Keeps lines in a hosts file, and touches no other line of it. */
export const hosts = defineStep<HostsOptions>({
  kind: 'hosts',
  handlers: [hostLine],

  validate({ addresses = {} }) {
    const odd = Object.entries(addresses)
      .flat()
      .find((word) => !/^[\w.:-]+$/.test(word));
    if (odd !== undefined) throw new SlipwayError('INVALID_OPTION', `"${odd}" is no host and no address.`);
  },

  desire: ({ file, addresses }, { cwd }) => ({
    resources: Object.entries(addresses).map(([host, address]) =>
      hostLine.desire({ name: `${host} in ${file}`, data: { path: resolve(cwd, file), host, address } }),
    ),
  }),
});

/** The comment says whose line it is. */
function suffixOf({ host }: Line, { instance }: StepContext): string {
  return `${host} # slipway: ${instance}`;
}

function read(line: Line, context: StepContext): Line | undefined {
  const found = linesOf(line).find((text) => text.endsWith(` ${suffixOf(line, context)}`));
  return found === undefined ? undefined : { ...line, address: found.split(' ')[0] ?? '' };
}

/** It reads and writes in one go, since other steps may be at the same file. */
function write(line: Line, texts: string[], context: StepContext): void {
  const others = linesOf(line).filter((text) => !text.endsWith(` ${suffixOf(line, context)}`));
  writeFileSync(line.path, [...others, ...texts].map((text) => `${text}\n`).join(''));
}

function linesOf({ path }: Line): string[] {
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}
