import type { IncomingMessage, ServerResponse } from 'node:http';

/**
 * - `throttled`: a 429 with `Retry-After: 1`.
 * - `server-error`: a 500 or 503 from the API server, or a 502 from a gateway.
 * - `reset`: the connection breaks before the request arrives.
 * - `lost-reply`: the request takes effect, and then the connection breaks or a gateway answers 504.
 * - `stalled-watch`: a watch stays open and says nothing.
 * - `expired-watch`: a watch ends with a 410.
 */
export type FaultKind =
  | 'throttled'
  | 'server-error'
  | 'reset'
  | 'lost-reply'
  | 'stalled-watch'
  | 'expired-watch';

/** One request, as a fault gets it. */
export interface Exchange {
  readonly response: ServerResponse;
  /** Sends the request on to the real server. */
  readonly forward: (onReply: (reply: IncomingMessage) => void) => void;
}

type Form = (exchange: Exchange) => void;

interface Fault {
  /** Default: any request. */
  readonly strikes?: 'watches' | 'others';
  /** The ways in which it shows. One is drawn. */
  readonly forms: readonly Form[];
}

const JSON_TYPE = { 'content-type': 'application/json' };

const cut: Form = ({ response }) => response.destroy();

const cutHalfway: Form = ({ response }) =>
  response.writeHead(200, JSON_TYPE).write('{"kind":', () => response.destroy());

export const FAULTS: Readonly<Record<FaultKind, Fault>> = {
  throttled: { forms: [refusal(429, 'TooManyRequests', 'too many requests', { 'retry-after': '1' })] },
  'server-error': {
    forms: [
      refusal(500, 'InternalError', 'etcdserver: leader changed'),
      refusal(503, 'ServiceUnavailable', 'the server is currently unable to handle the request'),
      gatewayPage(502),
    ],
  },
  reset: { forms: [cut] },
  'lost-reply': { strikes: 'others', forms: [cut, cutHalfway, gatewayPage(504)].map(inPlaceOfReply) },
  'stalled-watch': {
    strikes: 'watches',
    forms: [({ response }) => response.writeHead(200, JSON_TYPE).flushHeaders()],
  },
  'expired-watch': {
    strikes: 'watches',
    forms: [
      ({ response }) => {
        const event = { type: 'ERROR', object: status(410, 'Expired', 'too old resource version') };
        response.writeHead(200, JSON_TYPE).end(`${JSON.stringify(event)}\n`);
      },
    ],
  },
};

export const FAULT_KINDS = Object.keys(FAULTS) as FaultKind[];

function refusal(code: number, reason: string, message: string, headers = {}): Form {
  const body = JSON.stringify(status(code, reason, message));
  return ({ response }) => response.writeHead(code, { ...JSON_TYPE, ...headers }).end(body);
}

function gatewayPage(code: number): Form {
  return ({ response }) =>
    response.writeHead(code, { 'content-type': 'text/html' }).end(`<h1>${code} from the fault proxy</h1>`);
}

function inPlaceOfReply(form: Form): Form {
  return (exchange) => exchange.forward((reply) => reply.resume().once('close', () => form(exchange)));
}

function status(code: number, reason: string, message: string) {
  return { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, reason, message };
}
