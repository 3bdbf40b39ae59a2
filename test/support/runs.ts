import { InstallError, run } from 'slipway';

/** Starts a run that can be watched. `ended` resolves however it ends. */
export function start(subject, options = {}, verb = run) {
  const events = [];
  const listeners = new Set();
  const onEvent = (event) => {
    events.push(event);
    for (const listener of listeners) listener();
  };
  const messages = (type) => events.filter((event) => event.type === type).map((event) => event.message);
  const ended = verb(subject, { ...options, onEvent }).then(
    (result) => ({ result }),
    (error) => {
      if (!(error instanceof InstallError)) throw error;
      return { result: error.result, error };
    },
  );

  const until = (what, find) =>
    new Promise((resolve, reject) => {
      const look = () => find() && resolve(find());
      listeners.add(look);
      look();
      void ended.then(({ error }) => reject(new Error(`The run ended before ${what}: ${error?.message}`)));
    });

  return {
    events,
    ended: ended.then(({ result, error }) => ({
      result,
      error,
      events,
      outputs: result.outputs,
      diagnosis: result.steps.find((step) => step.diagnosis)?.diagnosis,
      statuses: Object.fromEntries(result.steps.map(({ id, status }) => [id, status])),
      warnings: messages('warning'),
      logs: messages('log'),
      removed: result.removed.map(({ object }) => object.replace(/\/t-\w+\//, '/')),
      kept: Object.fromEntries(
        result.kept.map(({ object, reason }) => [object.replace(/\/t-\w+\//, '/'), reason]),
      ),
      started: events.filter((event) => event.type === 'started').map((event) => event.id),
    })),
    /** Resolves to the first live diagnosis whose summary matches. */
    suspicion: (pattern) =>
      until(pattern, () =>
        events.flatMap(({ diagnoses }) => diagnoses?.[0] ?? []).find(({ summary }) => pattern.test(summary)),
      ),
    event: (type) => until(type, () => events.find((event) => event.type === type)),
    /** Resolves once a step has reported such progress, so that a test need not sleep. */
    progress: (pattern) =>
      until(pattern, () => messages('progress').find((message) => pattern.test(message))),
  };
}

export const attempt = (subject, options) => start(subject, options).ended;

/** The outcome of a run that must succeed. */
export async function succeeded(ended) {
  const outcome = await ended;
  if (outcome.error) throw outcome.error;
  return outcome;
}

/** A promise to settle by hand. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

export const untilAborted = (signal) =>
  new Promise((_resolve, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
