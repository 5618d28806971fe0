import { LLMError, tool, toolbox, type Int } from "toolcrib";
import * as schemas from "./meeting-rooms.tools.js";

type Equipment = "screen" | "whiteboard" | "video";

interface Room {
  name: string;
  seats: Int;
  equipment: Equipment[];
}

interface Slot {
  /** The day. @format date */
  date: string;
  /** The hour at which it starts, on the 24-hour clock. @minimum 8 @maximum 17 */
  hour: Int;
  /** How many hours it lasts. @minimum 1 @maximum 8 */
  hours: Int;
}

interface Guest {
  name: string;
  /** Where the invitation goes. @format email */
  email: string;
}

interface Meeting {
  /** The room's name. */
  room: string;
  /** What the meeting is about. */
  title: string;
  slot: Slot;
  /** Everyone who is invited. @minItems 1 */
  guests: Guest[];
}

interface Booking extends Meeting {
  id: Int;
}

const ROOMS: Room[] = [
  { name: "Birch", seats: 4, equipment: ["whiteboard"] },
  { name: "Maple", seats: 6, equipment: ["screen", "video"] },
  { name: "Oak", seats: 12, equipment: ["screen", "video", "whiteboard"] },
];

function overlap(a: Slot, b: Slot): boolean {
  return a.date === b.date && a.hour < b.hour + b.hours && b.hour < a.hour + a.hours;
}

@toolbox(schemas.MeetingRooms)
export class MeetingRooms {
  readonly #bookings = new Map<number, Booking>();
  #lastId = 0;

  /**
   * Find the rooms that are free for a whole slot.
   * @param slot When the room is needed.
   * @param seats How many people must fit.
   * @param equipment What the room must have.
   */
  @tool({ annotations: { readOnly: true } })
  findRooms(slot: Slot, seats: Int = 1, equipment: Equipment[] = []): Room[] {
    return ROOMS.filter(
      (room) =>
        room.seats >= seats &&
        equipment.every((item) => room.equipment.includes(item)) &&
        !this.#clash(room.name, slot),
    );
  }

  /** Book a room for a meeting. */
  @tool
  book(meeting: Meeting): Booking {
    this.#checkFits(meeting);
    const booking = { id: ++this.#lastId, ...meeting };
    this.#bookings.set(booking.id, booking);
    return booking;
  }

  /**
   * Move a booking to another time, in the same room.
   * @param id The booking's id.
   * @param slot The new time.
   */
  @tool
  move(id: Int, slot: Slot): Booking {
    const moved = { ...this.#booking(id), slot };
    this.#checkFits(moved, id);
    this.#bookings.set(id, moved);
    return moved;
  }

  /**
   * Cancel a booking.
   * @param id The booking's id.
   */
  @tool({ annotations: { destructive: true } })
  cancel(id: Int): string {
    const { title } = this.#booking(id);
    this.#bookings.delete(id);
    return `Cancelled "${title}".`;
  }

  /** List the bookings of one day, earliest first. */
  @tool({ annotations: { readOnly: true } })
  schedule(/** The day. @format date */ date: string): Booking[] {
    const bookings = [...this.#bookings.values()].filter(({ slot }) => slot.date === date);
    return bookings.sort((a, b) => a.slot.hour - b.slot.hour);
  }

  #booking(id: number): Booking {
    const booking = this.#bookings.get(id);
    if (!booking) throw new LLMError(`There is no booking ${id}. The schedule tool lists them.`);
    return booking;
  }

  #clash(room: string, slot: Slot, exceptId?: number): Booking | undefined {
    return [...this.#bookings.values()].find(
      (other) => other.id !== exceptId && other.room === room && overlap(other.slot, slot),
    );
  }

  #checkFits({ room: name, slot, guests }: Meeting, exceptId?: number): void {
    const room = ROOMS.find((candidate) => candidate.name === name);
    if (!room) throw new LLMError(`No room is called ${name}. The findRooms tool lists the free ones.`);
    if (guests.length > room.seats) throw new LLMError(`${name} has only ${room.seats} seats.`);
    const clash = this.#clash(name, slot, exceptId);
    if (clash) throw new LLMError(`${name} is taken then, for "${clash.title}".`);
  }
}
