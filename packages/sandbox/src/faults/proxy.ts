import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import * as v from 'valibot';
import { optional, required, type OptionSchemas } from '#core';
import { makeCluster, parseAccess, type Cluster } from '#kube';
import { assertOptions } from '../shared/assert-options.ts';
import { selfSignedFor } from '../shared/certificate.ts';
import { FAULT_KINDS, type Exchange, type FaultKind } from './kinds.ts';
import { lottery } from './lottery.ts';
import { relay, Upstream } from './upstream.ts';

export type { FaultKind };

/** Which faults a bad network has, and how often. */
export interface FaultOptions {
  /** The same seed gives the same request the same fault, in whatever order requests arrive. */
  readonly seed: number;
  /** The share of requests that meet a fault, from 0 to 1. */
  readonly rate: number;
  /** Default: all of them. */
  readonly kinds?: readonly FaultKind[];
}

export interface FaultProxy {
  /** The same cluster and the same user, by way of the proxy. Helm and kubectl can use its kubeconfig. */
  readonly cluster: Cluster;
  /** How many requests have come so far. */
  readonly requests: number;
  /** How many of them met each kind of fault. */
  readonly injected: Readonly<Record<FaultKind, number>>;
  stop(this: void): Promise<void>;
}

const OPTIONS: OptionSchemas<FaultOptions> = {
  seed: required('a whole number', v.pipe(v.number(), v.integer())),
  rate: required('a share from 0 to 1', v.pipe(v.number(), v.minValue(0), v.maxValue(1))),
  kinds: optional(`a list of some of ${FAULT_KINDS.join(', ')}`, v.array(v.picklist(FAULT_KINDS))),
};

/** Puts a bad network, on loopback, in front of a cluster. */
export async function startFaultProxy(cluster: Cluster, options: FaultOptions): Promise<FaultProxy> {
  assertOptions('faults()', options, OPTIONS);
  const access = parseAccess(cluster.kubeconfig, undefined, process.cwd());
  const upstream = await Upstream.of(access);
  const draw = lottery(options.seed, options.rate, options.kinds ?? FAULT_KINDS);
  const injected = Object.fromEntries(FAULT_KINDS.map((kind) => [kind, 0])) as Record<FaultKind, number>;
  let requests = 0;

  // Helm and kubectl send no credentials without TLS. Judging those is left to the real server.
  const { cert, key } = await selfSignedFor('127.0.0.1');
  const server = createServer({ cert, key, requestCert: true, rejectUnauthorized: false });
  // An idle connection that it closed would be a fault that no seed accounts for.
  server.keepAliveTimeout = 0;
  server.on('request', (request, response) => {
    requests += 1;
    const forward: Exchange['forward'] = (onReply) => upstream.forward(request, response, onReply);
    const fault = draw(request);
    if (!fault) return forward((reply) => relay(reply, response));
    injected[fault.kind] += 1;
    return fault.inject({ response, forward });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const entry = {
    server: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    'certificate-authority-data': btoa(cert),
  };
  return {
    cluster: makeCluster({ ...access, cluster: entry }, cluster),
    injected,
    get requests() {
      return requests;
    },
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      upstream.close();
      await closed;
    },
  };
}
