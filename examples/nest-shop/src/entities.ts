import { Exclude } from "class-transformer";
import { Column, Entity, ManyToOne, PrimaryGeneratedColumn } from "typeorm";

@Entity()
export class User {
  @PrimaryGeneratedColumn() id!: number;
  @Column() name!: string;
  @Column({ default: false }) isStaff!: boolean;
  @Exclude() @Column({ unique: true }) apiKey!: string;
}

@Entity()
export class Order {
  @PrimaryGeneratedColumn() id!: number;
  @Column() product!: string;
  @Column() quantity!: number;
  @Column({ type: "text", default: "paid" }) status!: "paid" | "refunded";
  @Column({ type: "text", nullable: true }) note?: string;
  /** What the shop paid its supplier, in cents. */
  @Column({ select: false }) costPrice!: number;
  @ManyToOne(() => User) customer!: User;
}
