import { Agent, AgentError, formatInput, formatOutput } from "toolcrib";
import { chooseModel } from "./choose-model.js";
import { MeetingRooms } from "./meeting-rooms.js";

const rooms = new MeetingRooms();
rooms.book({
  room: "Maple",
  title: "Budget",
  slot: { date: "2030-03-12", hour: 13, hours: 2 },
  guests: [{ name: "Sam", email: "sam@example.com" }],
});

const { model, description } = await chooseModel();
console.log(`Using ${description}.\n`);

const style = process.stdout.isTTY ? "ansi" : "plain";
const agent = new Agent({
  model,
  instructions: "You book meeting rooms. Choose a suitable room yourself, and answer in one sentence.",
  tools: [rooms],
  stream: false,
  onEvent(event) {
    if (event.type === "tool-start") console.log(`Call:     ${formatInput(event, style)}`);
    if (event.type === "tool-end") {
      console.log(`${event.result.ok ? "Result:  " : "Rejected:"} ${formatOutput(event.result, style)}\n`);
    }
  },
});

const prompt =
  "Book a room with video for a design review on 12 March 2030, from 2 to 4 pm. " +
  "Invite Ada (ada@example.com) and Lin (lin@example.com).";
console.log(`User:     ${prompt}\n`);

try {
  const { text } = await agent.run(prompt);
  console.log(`Answer:   ${text}\n`);
} catch (error) {
  if (!(error instanceof AgentError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}

console.log("The service now holds:");
for (const { slot, room, title } of rooms.schedule("2030-03-12")) {
  console.log(`  ${slot.hour}:00 ${room}, ${title}`);
}
