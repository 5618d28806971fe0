import { IsIn, IsInt, IsOptional, Length, Max, Min } from "class-validator";

export class PlaceOrderDto {
  /** The product's name. */
  @Length(2, 40) product!: string;
  @IsInt() @Min(1) @Max(20) quantity: number = 1;
  @IsOptional() @Length(1, 200) note?: string;
}

export class OrderQueryDto {
  @IsOptional() @IsIn(["paid", "refunded"]) status?: "paid" | "refunded";
}
