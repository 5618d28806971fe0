import { expect, test } from "@jest/globals";
import { IMPORTS, projectOf } from "./generated-tools.js";

test("a constraint in @ApiProperty holds, is left to a validator, or gets a warning", async () => {
  const main = `${IMPORTS}
    import { ApiProperty } from "@nestjs/swagger";
    import { Transform } from "class-transformer";
    import { IsDateString, IsString, MaxLength } from "class-validator";
    const limit = () => 3;
    export class Dto {
      @ApiProperty({ format: "email" }) @IsString() email!: string;
      @ApiProperty({ format: "uuid" }) ids!: string[];
      @ApiProperty({ format: "date-time" }) @IsDateString() day!: string;
      @ApiProperty({ format: "iban" }) account!: string;
      @ApiProperty({ maximum: limit() }) count!: number;
      @ApiProperty({ minLength: 1, maxLength: 5 }) @Transform(({ value }) => value.trim()) @MaxLength(5) code!: string;
    }
    @toolbox export class Box { /** A tool. */ @tool send(dto: Dto) {} }`;
  const project = projectOf({ "main.ts": main }, { experimentalDecorators: true });
  const { warnings } = await project.generate();
  const generated = project.read("main.tools.ts");
  expect(generated).toContain('email: { type: "string", format: "email" }');
  expect(generated).toContain('items: { type: "string", format: "uuid" }');
  expect(generated).not.toContain('"date-time"');
  expect(warnings).toEqual([
    expect.stringMatching(/unknown format, `iban`/),
    expect.stringMatching(/`maximum` in `@ApiProperty` is not a constant, so it is not enforced/),
    expect.stringMatching(/`minLength` in `@ApiProperty` is beside `@Transform`/),
  ]);
});
