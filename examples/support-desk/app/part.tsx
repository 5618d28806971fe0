import type { DeskMessage } from "../lib/chat";
import { dollars } from "../lib/money";

type AnyPart = DeskMessage["parts"][number];
type PartOf<Name extends string> = Extract<AnyPart, { type: `tool-${Name}` }>;
type OnAnswer = (answer: { id: string; approved: boolean }) => void;

/** One part of a message. A misspelt tool, argument or member of a result does not compile. */
export function Part({ part, onAnswer }: { part: AnyPart; onAnswer: OnAnswer }) {
  if ("state" in part && part.state === "output-error")
    return <p className="card problem">{part.errorText}</p>;
  switch (part.type) {
    case "text":
      return <p className="bubble">{part.text}</p>;
    case "tool-orders":
      return <Orders part={part} />;
    case "tool-track":
      return <Tracking part={part} />;
    case "tool-refund":
      return <Refund part={part} onAnswer={onAnswer} />;
    default:
      return null;
  }
}

function Orders({ part }: { part: PartOf<"orders"> }) {
  return (
    <section className="card" aria-label="Orders">
      <h3>Your orders</h3>
      <table>
        <tbody>
          {part.output?.json?.map(({ id, item, status, cents, refundedCents }) => (
            <tr key={id}>
              <th scope="row">{id}</th>
              <td>{item}</td>
              <td>
                <span className="badge">{status}</span>
              </td>
              <td className="amount">
                {dollars(cents)}
                {refundedCents > 0 && <small>{dollars(refundedCents)} refunded</small>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** While the generator runs, `json` holds its items so far. */
function Tracking({ part }: { part: PartOf<"track"> }) {
  const isDone = part.state === "output-available" && !part.preliminary;
  return (
    <section className="card" aria-label="Tracking">
      <h3>Parcel for {part.input?.orderId}</h3>
      <ol>
        {part.output?.json?.map(({ place, event }, index) => (
          <li key={index}>
            {event} <small>{place}</small>
          </li>
        ))}
      </ol>
      {!isDone && <p className="status">Asking the carrier…</p>}
    </section>
  );
}

/** `input` is what will run: repaired, and with the method's defaults. */
function Refund({ part, onAnswer }: { part: PartOf<"refund">; onAnswer: OnAnswer }) {
  if (part.state === "input-streaming" || part.state === "input-available" || part.state === "output-error")
    return null;
  const { orderId, cents = 0, reason } = part.input;
  const result = part.output?.json;
  return (
    <section className="card" aria-label="Refund" data-state={part.state}>
      <h3>Refund</h3>
      <dl>
        <dt>Amount</dt>
        <dd className="large">{dollars(cents)}</dd>
        <dt>Order</dt>
        <dd>{orderId}</dd>
        <dt>Reason</dt>
        <dd>{reason}</dd>
      </dl>
      {part.state === "approval-requested" ? (
        <div className="buttons">
          <button className="primary" onClick={() => onAnswer({ id: part.approval.id, approved: true })}>
            Approve
          </button>
          <button onClick={() => onAnswer({ id: part.approval.id, approved: false })}>Decline</button>
        </div>
      ) : (
        <p className="status">
          {result
            ? `Refunded ${dollars(result.refundedCents)}. ${dollars(result.leftCents)} of the order is left.`
            : part.approval?.approved
              ? "Refunding…"
              : "Declined."}
        </p>
      )}
    </section>
  );
}
