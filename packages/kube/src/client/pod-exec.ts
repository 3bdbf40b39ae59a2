import { isUtf8 } from 'node:buffer';
import type { WebSocket } from 'ws';
import { abandonOnAbort, CommandError, lastLines, SlipwayError, withBackoff } from '#core';
import { ApiError, hasStatus, isNotYet, notYet } from '../connection/api-error.ts';
import { describeObject } from '../objects/object.ts';
import type { ResourceSpec } from '../objects/resource.ts';
import type { PodExecOptions, PodExecResult } from './kube.ts';
import {
  containerIn,
  findPods,
  isReadyPod,
  MOST_OUTPUT_BYTES,
  podPath,
  type Pod,
  type Reach,
} from './pods.ts';

/** Only the newer one can say that standard input has ended. */
const [V5, V4] = ['v5.channel.k8s.io', 'v4.channel.k8s.io'];
export const EXEC_PROTOCOLS = [V5, V4];
/** The first byte of each message. */
const CHANNEL = { stdin: 0, stdout: 1, stderr: 2, status: 3, close: 255 };
const CHUNK_BYTES = 32 * 1024;

/** The control characters that text does not have, even for a terminal. */
const isBinaryByte = (byte: number) => byte < 7 || (byte > 13 && byte < 32 && byte !== 27);

export type ExecRequest = PodExecOptions<'utf8' | 'buffer'>;

interface Status {
  readonly status?: string;
  readonly message?: string;
  readonly details?: { readonly causes?: readonly { reason?: string; message?: string }[] };
}

export async function execInPod(
  reach: Reach,
  spec: ResourceSpec,
  argv: readonly string[],
  options: ExecRequest,
): Promise<PodExecResult<string | Uint8Array>> {
  const { encoding = 'utf8' } = options;
  if (encoding !== 'utf8' && encoding !== 'buffer')
    throw new SlipwayError('INVALID_OPTION', 'the option "encoding" of kube.exec is "utf8" or "buffer".');
  if (!Array.isArray(argv) || argv.length === 0 || argv.some((word) => typeof word !== 'string'))
    throw new SlipwayError(
      'INVALID_OPTION',
      'kube.exec takes the command as a list of strings, such as ["ls", "-l"].',
    );
  const retryIf = (error: unknown) => {
    // Where no answer has come, the command may have started.
    const mayPass = isNotYet(error)
      ? error.code === 'NOT_READY'
      : error instanceof ApiError && error.retry === 'request' && hasStatus(error, 429, 503);
    if (mayPass) reach.onProgress?.((error as Error).message);
    return mayPass;
  };
  const { socket, pod } = await withBackoff(() => start(reach, spec, argv, options), {
    signal: reach.signal,
    retryIf,
  });

  const label = `${argv[0]} in ${describeObject(pod)}`;
  const { stdout, stderr, ending } = await converse(socket, options.input, label);
  reach.signal.throwIfAborted();
  if (!ending)
    throw new SlipwayError(
      'UNREACHABLE',
      `the connection to ${label} was lost. The command may still be running.`,
    );
  const { status, message, details } = JSON.parse(ending) as Status;
  const code =
    status === 'Success' ? '0' : details?.causes?.find(({ reason }) => reason === 'ExitCode')?.message;
  if (code === undefined) throw new CommandError(`${label} could not run: ${message}`, stderr);
  if (code !== '0' && options.reject !== false) {
    const detail = lastLines(stderr || (isBinary(stdout) ? '' : stdout.toString()), 15);
    throw new CommandError(`${label} exited with ${code}${detail && `: ${detail}`}`, stderr);
  }

  const exitCode = Number(code);
  if (encoding === 'buffer') return { stdout, stderr, exitCode };
  if (!isBinary(stdout)) return { stdout: stdout.toString(), stderr, exitCode };
  // The command has run, and a caller that ignores its output has nothing wrong.
  return {
    get stdout(): never {
      throw new SlipwayError(
        'INVALID_OPTION',
        `${label} has printed binary data, which is no text. Pass { encoding: 'buffer' } to kube.exec.`,
      );
    },
    stderr,
    exitCode,
  };
}

/** Text in another character set, or cut within a character, is still worth reading. */
function isBinary(bytes: Buffer): boolean {
  return !isUtf8(bytes) && bytes.some(isBinaryByte);
}

async function start(
  { kube, connect, signal, beforeWrite }: Reach,
  spec: ResourceSpec,
  command: readonly string[],
  { namespace, container, input }: ExecRequest,
) {
  const { owner, pods } = await findPods(kube, spec, namespace);
  // A program may need a command before it gets ready, as a vault does.
  const running = pods.filter((one) => isRunning(one, containerIn(one, container)));
  const pod = running.find(isReadyPod) ?? running[0];
  if (!pod) {
    const hasEnded =
      /^(Pod|Job)$/.test(owner.kind) &&
      pods.length > 0 &&
      pods.every(({ status }) => /^(Succeeded|Failed)$/.test(status?.phase ?? ''));
    if (hasEnded)
      throw new SlipwayError('NOT_READY', `${describeObject(owner)} has ended, so no command can run in it.`);
    throw notYet(`${describeObject(owner)} has no running pod`, 'NOT_READY');
  }

  const { transport, cluster } = await connect();
  await abandonOnAbort(beforeWrite?.(), signal);
  const query = {
    command,
    container: containerIn(pod, container),
    stdin: input !== undefined,
    stdout: true,
    stderr: true,
  };
  // The API server turns the newer protocol into SPDY, which a sandbox's node does not speak.
  const socket = await transport.upgrade(
    { path: podPath(pod, 'exec'), query },
    cluster.sandbox ? [V4] : EXEC_PROTOCOLS,
    signal,
  );
  if (input === undefined || socket.protocol === V5 || cluster.sandbox) return { socket, pod };
  socket.terminate();
  throw new SlipwayError('WRONG_VERSION', 'the option "input" of kube.exec needs Kubernetes 1.30 or later.');
}

function isRunning({ metadata, status }: Pod, container: string): boolean {
  const {
    containerStatuses = [],
    initContainerStatuses = [],
    ephemeralContainerStatuses = [],
  } = status ?? {};
  const all = [...containerStatuses, ...initContainerStatuses, ...ephemeralContainerStatuses];
  return !metadata.deletionTimestamp && all.some(({ name, state }) => name === container && state?.running);
}

/** `ending` is the command's status, as JSON. It is empty if the connection was lost. */
export function converse(
  socket: WebSocket,
  input: PodExecOptions['input'],
  label: string,
): Promise<{ stdout: Buffer; stderr: string; ending: string }> {
  return new Promise((resolve, reject) => {
    const received = new Map(
      [CHANNEL.stdout, CHANNEL.stderr, CHANNEL.status].map((channel) => [channel, [] as Buffer[]]),
    );
    let size = 0;
    socket.on('message', (message: Buffer) => {
      received.get(message[0] ?? -1)?.push(message.subarray(1));
      if ((size += message.length) <= MOST_OUTPUT_BYTES) return;
      reject(
        new SlipwayError('COMMAND_FAILED', `${label} has printed over ${MOST_OUTPUT_BYTES / 2 ** 20} MiB.`),
      );
      socket.terminate();
    });
    const bytesOf = (channel: number) => Buffer.concat(received.get(channel) ?? []);
    socket.on('close', () =>
      resolve({
        stdout: bytesOf(CHANNEL.stdout),
        stderr: bytesOf(CHANNEL.stderr).toString(),
        ending: bytesOf(CHANNEL.status).toString(),
      }),
    );
    socket.resume();
    if (input === undefined) return;
    const bytes = Buffer.from(input);
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES)
      socket.send(Buffer.concat([Buffer.of(CHANNEL.stdin), bytes.subarray(at, at + CHUNK_BYTES)]));
    socket.send(Buffer.of(CHANNEL.close, CHANNEL.stdin));
  });
}
