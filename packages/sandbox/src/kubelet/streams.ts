import { createServer, type RequestListener } from 'node:http';
import { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { messageOf, type Awaitable } from '#core';

/** Plays a command in a pod. A string is its standard output. */
export type CommandHandler = (
  argv: readonly string[],
  input: string,
) => Awaitable<string | { stdout?: string | Uint8Array; stderr?: string; exitCode?: number }>;

/** What answers in place of a pod's containers. */
export interface StandIn {
  readonly serve?: RequestListener | undefined;
  readonly exec?: CommandHandler | undefined;
}

const NO_CONTAINER = 'A sandbox runs no container.';
const CHANNEL = { stdin: 0, stdout: 1, stderr: 2, status: 3, close: 255 };

/** A simulated pod passes its probes, so by default it answers any request too. */
export function playPort(socket: WebSocket, query: URLSearchParams, { serve }: StandIn): void {
  const port = Buffer.alloc(2);
  port.writeUInt16LE(Number(query.get('port')));
  for (const channel of [0, 1]) send(socket, channel, port);
  const stream = new Duplex({
    read: () => {},
    write: (chunk: Buffer, _encoding, done) => send(socket, 0, chunk, () => done()),
    final: () => socket.close(),
  });
  socket
    .on('message', (message: Buffer) => stream.push(message.subarray(1)))
    .on('close', () => stream.destroy());
  stream.on('close', () => socket.close());
  createServer(serve ?? ((_request, response) => response.end(`${NO_CONTAINER}\n`))).emit(
    'connection',
    stream,
  );
}

/** By default a command fails, since an empty answer would be taken for a real one. */
export function playCommand(socket: WebSocket, query: URLSearchParams, { exec }: StandIn): void {
  const input: Buffer[] = [];
  const play = async () => {
    if (!exec)
      throw new Error(
        `${NO_CONTAINER} Skip the command where context.sandbox is true, or play it with pods().exec().`,
      );
    const answer = await exec(query.getAll('command'), Buffer.concat(input).toString());
    const {
      stdout = '',
      stderr = '',
      exitCode = 0,
    } = typeof answer === 'string' ? { stdout: answer } : answer;
    send(socket, CHANNEL.stdout, stdout);
    send(socket, CHANNEL.stderr, stderr);
    const causes = [{ reason: 'ExitCode', message: String(exitCode) }];
    return exitCode === 0 ? { status: 'Success' } : { status: 'Failure', details: { causes } };
  };
  const finish = async () => {
    const status = await play().catch((error: unknown) => ({ status: 'Failure', message: messageOf(error) }));
    send(socket, CHANNEL.status, JSON.stringify(status));
    socket.close();
  };
  socket.on('message', (message: Buffer) => {
    if (message[0] === CHANNEL.close) void finish();
    else input.push(message.subarray(1));
  });
  if (!query.has('input')) void finish();
}

function send(socket: WebSocket, channel: number, content: string | Uint8Array, sent?: () => void): void {
  socket.send(Buffer.concat([Buffer.of(channel), Buffer.from(content)]), sent);
}
