import { condition, defineQuery, defineSignal, defineUpdate, log, setHandler } from "@temporalio/workflow";
import { answersFault, isAnswer, type Answers } from "../agent/pending-calls.js";
import type { PendingCall } from "../agent/step.js";

/** Gives the calls that wait for an answer. */
export const pendingQuery = defineQuery<PendingCall[]>("pending");
/** Answers pending calls. It is rejected if one of them is not pending, or has an answer already. */
export const answerUpdate = defineUpdate<void, [Answers]>("answer");
/** Like `answerUpdate`, for a sender that does not wait. Answers that the update would reject are logged and dropped. */
export const answerSignal = defineSignal<[Answers]>("answer");

/** Collects a workflow's answers until its agent can use them. */
export class ApprovalInbox {
  #waiting: PendingCall[] = [];
  #answers: Answers = {};

  constructor() {
    const faultOf = (answers: Answers): Error | undefined =>
      answersFault(
        answers,
        this.#waiting.map(({ callId }) => callId),
      );
    const validator = (answers: Answers): void => {
      const fault = faultOf(answers);
      if (fault) throw fault;
    };
    setHandler(pendingQuery, () => this.#waiting);
    setHandler(answerUpdate, (answers) => this.#accept(answers), { validator });
    setHandler(answerSignal, (answers) => {
      const fault = faultOf(answers);
      if (fault) log.warn(`toolcrib: an answer was dropped. ${fault.message}`);
      else this.#accept(answers);
    });
  }

  /** Waits until some of these calls have an answer. */
  async answersFor(pending: readonly PendingCall[]): Promise<Answers> {
    this.#waiting = pending.filter(({ callId }) => !Object.hasOwn(this.#answers, callId));
    await condition(() => Object.keys(this.#answers).length > 0);
    const answers = this.#answers;
    this.#answers = {};
    return answers;
  }

  #accept(answers: Answers): void {
    const given = Object.entries(answers).filter(([, answer]) => isAnswer(answer));
    this.#answers = { ...this.#answers, ...Object.fromEntries(given) };
    this.#waiting = this.#waiting.filter(({ callId }) => !Object.hasOwn(this.#answers, callId));
  }
}
