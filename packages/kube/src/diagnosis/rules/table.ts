import type { Rule } from '../case/rule.ts';
import { brokenAdmitter, refusedPods, vaguelyRefusedPods } from './admission.ts';
import { absentObject, unservedKind, unsyncedCache } from './api-calls.ts';
import { unattachedVolume } from './attachments.ts';
import { failedSetUp, missingDependency, rejectedPod, troubledNode } from './before-start.ts';
import {
  crashedContainer,
  exitedContainer,
  failedInit,
  foreignProgram,
  missingLibrary,
  outOfMemory,
  printedUsage,
  runningInit,
  runningToItsEnd,
} from './container-run.ts';
import { slowPull, stuckHook, uncreatedContainer, unpulledImage } from './container-start.ts';
import { stoppedManager, unseenWorkload } from './control-plane.ts';
import { jobPastDeadline, podPastDeadline } from './deadlines.ts';
import { blockedByOldPod, endlessContainer, rolloutDeadlock, waitsForLaterPod } from './deadlocks.ts';
import { misspeltVariable, serviceLink, unexpandedVariable, unsetVariable } from './environment.ts';
import {
  fileHiddenByMount,
  fileMountedElsewhere,
  fileOfOtherContainer,
  fileNotInVolume,
  missingToken,
  programHiddenByMount,
} from './files.ts';
import { causeOfFailedJob, failedJob, jobFailedByItself } from './jobs.ts';
import { unreachedHost, waitsForItself } from './network.ts';
import { unstartedPod } from './not-started.ts';
import { addresslessService, heldByFinalizer, ownWords, standingWarning } from './objects.ts';
import {
  brokenWebhook,
  missingAccount,
  neverAppeared,
  unansweredWebhook,
  unservedVersion,
} from './obstacle.ts';
import { unansweredResource, unattendedResource } from './operators.ts';
import { inHook, madeAfterHook, madeByHeldHook, madeByOtherStep, madeFromResource } from './order.ts';
import { absentPeer, unreachableQuorum } from './peers.ts';
import {
  deniedChown,
  deniedInImage,
  deniedOnVolume,
  privilegedPort,
  readOnlyRoot,
  readOnlyVolume,
  strictMode,
} from './permissions.ts';
import { closedGate, slowShutdown, strandedPod } from './pod.ts';
import { brokenByProbe, impatientProbe, killedByProbe, unpassedProbe } from './probe-symptoms.ts';
import {
  doubtfulProbePort,
  missingProbeProgram,
  probeOfNode,
  refusedRequest,
  slowAnswer,
  unknownPortName,
  wrongProbePort,
  wrongScheme,
} from './probes.ts';
import { remarkOnSettings } from './remarks.ts';
import { forbiddenPod } from './rights.ts';
import { miswiredRoute } from './routes.ts';
import { gatedPod, ignoredPod, unschedulablePod } from './scheduling.ts';
import { unmatchedLabel } from './selectors.ts';
import { brokenApiBackend, unservedService } from './services.ts';
import { heldLock, sharedVolume } from './shared-volume.ts';
import { unboundClaim, waitingForClaim } from './storage.ts';
import { changedPassword, oldData, passwordWithNewline } from './stored-state.ts';

/**
 * Every built-in rule, roots before what they lead to: a missing Secret before the crash of a pod that needs that
 * pod, and a crash before the webhook that it keeps from answering. Of two with one rank, the upper is asked first.
 * A new rule takes a line here, and an example in `test/support/examples.ts`.
 */
export const RULES: readonly Rule[] = [
  // What ends the step, whatever else is wrong.
  { on: 'symptom', rank: 2, certainty: 'certain', find: unknownPortName },
  { on: 'job', rank: 3, certainty: 'certain', find: jobPastDeadline },
  { on: 'job', rank: 4, certainty: 'certain', find: causeOfFailedJob },
  { on: 'job', rank: 6, certainty: 'certain', find: jobFailedByItself },

  // Things that wait for each other.
  { on: 'finding', rank: 10, certainty: 'certain', find: rolloutDeadlock },
  { on: 'finding', rank: 11, certainty: 'likely', find: madeFromResource },
  { on: 'finding', rank: 12, certainty: 'certain', find: madeByHeldHook },
  { on: 'finding', rank: 13, certainty: 'certain', find: madeAfterHook },
  { on: 'finding', rank: 14, certainty: 'certain', find: inHook },
  { on: 'finding', rank: 15, certainty: 'certain', find: madeByOtherStep },

  // What keeps a container from running, in the order of a pod's life.
  { on: 'pod', rank: 19, certainty: 'certain', find: podPastDeadline },
  { on: 'pod', rank: 20, certainty: 'certain', find: rejectedPod },
  { on: 'pod', rank: 22, certainty: 'certain', find: troubledNode },
  { on: 'unobserved', rank: 24, certainty: 'certain', find: stoppedManager },
  { on: 'object', rank: 26, certainty: 'certain', find: refusedPods },
  { on: 'refusal', rank: 28, certainty: 'certain', find: unservedVersion },
  { on: 'refusal', rank: 28, certainty: 'certain', find: missingAccount },
  { on: 'pod', rank: 30, certainty: 'certain', find: missingDependency },
  { on: 'pod', rank: 32, certainty: 'certain', find: waitingForClaim },
  { on: 'object', rank: 32, certainty: 'certain', find: unboundClaim },
  { on: 'pod', rank: 34, certainty: 'certain', find: gatedPod },
  { on: 'pod', rank: 34, certainty: 'likely', find: ignoredPod },
  { on: 'pod', rank: 34, certainty: 'certain', find: unschedulablePod },
  { on: 'pod', rank: 35, certainty: 'likely', find: unattachedVolume },
  { on: 'pod', rank: 36, certainty: 'certain', find: failedSetUp },
  { on: 'container', rank: 40, certainty: 'certain', find: unpulledImage },
  { on: 'container', rank: 41, certainty: 'likely', find: programHiddenByMount },
  { on: 'container', rank: 42, certainty: 'certain', find: uncreatedContainer },
  { on: 'container', rank: 44, certainty: 'certain', find: stuckHook },
  { on: 'container', rank: 46, certainty: 'certain', find: outOfMemory },
  { on: 'container', rank: 48, certainty: 'certain', find: foreignProgram },

  // At 50 come the rules of a plan. Then what a log and the wiring show to be behind a symptom.
  { on: 'symptom', rank: 52, certainty: 'certain', find: missingProbeProgram },
  { on: 'symptom', rank: 52, certainty: 'certain', find: probeOfNode },
  { on: 'symptom', rank: 52, certainty: 'certain', find: wrongProbePort },
  { on: 'symptom', rank: 52, certainty: 'certain', find: wrongScheme },
  { on: 'symptom', rank: 53, certainty: 'likely', find: sharedVolume },
  { on: 'line', rank: 53, certainty: 'likely', find: unservedKind },
  { on: 'line', rank: 53, certainty: 'likely', find: missingLibrary },
  { on: 'line', rank: 53, certainty: 'likely', find: absentObject },
  { on: 'line', rank: 54, certainty: 'likely', find: serviceLink },
  { on: 'line', rank: 54, certainty: 'likely', find: unexpandedVariable },
  { on: 'line', rank: 54, certainty: 'likely', find: misspeltVariable },
  { on: 'line', rank: 54, certainty: 'likely', find: forbiddenPod },
  { on: 'line', rank: 54, certainty: 'likely', find: privilegedPort },
  { on: 'line', rank: 54, certainty: 'likely', find: readOnlyVolume },
  { on: 'line', rank: 54, certainty: 'likely', find: readOnlyRoot },
  { on: 'line', rank: 54, certainty: 'likely', find: strictMode },
  { on: 'line', rank: 54, certainty: 'likely', find: deniedChown },
  { on: 'line', rank: 54, certainty: 'likely', find: deniedInImage },
  { on: 'line', rank: 54, certainty: 'likely', find: deniedOnVolume },
  { on: 'line', rank: 54, certainty: 'likely', find: missingToken },
  { on: 'line', rank: 54, certainty: 'likely', find: fileNotInVolume },
  { on: 'line', rank: 54, certainty: 'likely', find: fileHiddenByMount },
  { on: 'line', rank: 54, certainty: 'likely', find: fileMountedElsewhere },
  { on: 'line', rank: 54, certainty: 'likely', find: fileOfOtherContainer },
  { on: 'line', rank: 54, certainty: 'likely', find: passwordWithNewline },
  { on: 'line', rank: 54, certainty: 'likely', find: changedPassword },
  { on: 'line', rank: 55, certainty: 'likely', find: unsyncedCache },
  { on: 'symptom', rank: 55, certainty: 'likely', find: unsetVariable },
  { on: 'object', rank: 56, certainty: 'likely', find: brokenAdmitter },
  { on: 'object', rank: 56, certainty: 'likely', find: brokenApiBackend },
  { on: 'refusal', rank: 56, certainty: 'likely', find: brokenWebhook },
  { on: 'symptom', rank: 57, certainty: 'likely', find: absentPeer },
  { on: 'symptom', rank: 58, certainty: 'likely', find: unreachedHost },
  { on: 'symptom', rank: 59, certainty: 'likely', find: unreachableQuorum },
  { on: 'symptom', rank: 60, certainty: 'likely', find: waitsForLaterPod },
  { on: 'symptom', rank: 61, certainty: 'likely', find: waitsForItself },
  { on: 'symptom', rank: 62, certainty: 'likely', find: endlessContainer },
  { on: 'symptom', rank: 63, certainty: 'likely', find: unmatchedLabel },
  { on: 'symptom', rank: 64, certainty: 'likely', find: slowAnswer },
  { on: 'symptom', rank: 64, certainty: 'likely', find: impatientProbe },
  { on: 'symptom', rank: 64, certainty: 'likely', find: brokenByProbe },
  { on: 'symptom', rank: 64, certainty: 'likely', find: doubtfulProbePort },
  { on: 'symptom', rank: 64, certainty: 'likely', find: refusedRequest },
  { on: 'resource', rank: 65, certainty: 'likely', find: miswiredRoute },
  { on: 'resource', rank: 66, certainty: 'likely', find: unattendedResource },
  { on: 'symptom', rank: 67, certainty: 'likely', find: printedUsage },
  { on: 'symptom', rank: 68, certainty: 'likely', find: oldData },
  { on: 'symptom', rank: 69, certainty: 'likely', find: heldLock },
  { on: 'symptom', rank: 69, certainty: 'likely', find: remarkOnSettings },

  // Symptoms.
  { on: 'container', rank: 70, certainty: 'certain', find: failedInit },
  { on: 'container', rank: 71, certainty: 'certain', find: killedByProbe },
  { on: 'container', rank: 72, certainty: 'certain', find: crashedContainer },
  { on: 'container', rank: 73, certainty: 'certain', find: exitedContainer },
  { on: 'job', rank: 74, certainty: 'certain', find: failedJob },
  { on: 'object', rank: 75, certainty: 'certain', find: blockedByOldPod },
  { on: 'terminating', rank: 76, certainty: 'certain', find: heldByFinalizer },
  { on: 'terminating', rank: 77, certainty: 'certain', find: strandedPod },
  { on: 'pod', rank: 78, certainty: 'certain', find: closedGate },

  // What may only be starting, and what follows from that.
  { on: 'container', rank: 80, certainty: 'certain', find: runningInit },
  { on: 'terminating', rank: 81, certainty: 'certain', find: slowShutdown },
  { on: 'container', rank: 82, certainty: 'certain', find: unpassedProbe },
  { on: 'object', rank: 84, certainty: 'certain', find: unservedService },
  { on: 'object', rank: 85, certainty: 'certain', find: vaguelyRefusedPods },
  { on: 'refusal', rank: 85, certainty: 'certain', find: unansweredWebhook },
  { on: 'service', rank: 87, certainty: 'likely', find: addresslessService },
  { on: 'container', rank: 88, certainty: 'certain', find: slowPull },
  { on: 'container', rank: 89, certainty: 'certain', find: runningToItsEnd },

  // Where no rule knows better.
  { on: 'unexplained', rank: 90, certainty: 'certain', find: ownWords },
  { on: 'unexplained', rank: 92, certainty: 'certain', find: standingWarning },
  { on: 'unexplained', rank: 93, certainty: 'certain', find: unansweredResource },
  { on: 'unexplained', rank: 94, certainty: 'certain', find: unstartedPod },
  { on: 'unobserved', rank: 96, certainty: 'likely', find: unseenWorkload },
  { on: 'absence', rank: 99, certainty: 'certain', find: neverAppeared },
];
