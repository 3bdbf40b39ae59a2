import { groupBy } from '#core';
import type { Listener } from '../case/evidence.ts';

/** The local address and port of a socket in the state `0A`, which is LISTEN. */
const LISTENS = /^ *\d+: ([\dA-F]{8}|[\dA-F]{32}):([\dA-F]{4}) [\dA-F]+:[\dA-F]{4} 0A /gm;
/** An address is written as words of four bytes, each with its lowest byte first. */
const LOOPBACK = { v4: /^(?:0{16}FFFF0000)?(..)(..)(..)7F$/, v6: /^0{24}01000000$/ };

/** The ports in the text of `/proc/net/tcp` and `/proc/net/tcp6`, in order. Nothing, for any other text. */
export function parseSocketTable(table: string): Listener[] | undefined {
  if (!table.includes('local_address')) return undefined;
  const sockets = [...table.matchAll(LISTENS)].map(([, address = '', port = '']) => ({
    port: parseInt(port, 16),
    loopback: loopbackOf(address),
  }));
  return [...groupBy(sockets, ({ port }) => port).values()]
    .map((same) => (same.every(({ loopback }) => loopback) ? same[0] : { port: same[0].port }))
    .toSorted((a, b) => a.port - b.port);
}

function loopbackOf(address: string): string | undefined {
  if (LOOPBACK.v6.test(address)) return '[::1]';
  const bytes = LOOPBACK.v4.exec(address)?.slice(1);
  return bytes && [127, ...bytes.map((byte) => parseInt(byte, 16)).toReversed()].join('.');
}
