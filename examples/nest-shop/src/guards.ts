import {
  createParamDecorator,
  Injectable,
  UnauthorizedException,
  type CanActivate,
  type ExecutionContext,
} from "@nestjs/common";
import { InjectRepository } from "@nestjs/typeorm";
import { Repository } from "typeorm";
import { User } from "./entities.js";

interface ShopRequest {
  headers: { authorization?: string };
  user?: User | null;
}

export const CurrentUser = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<ShopRequest>().user,
);

/** Finds the user by their API key. It is global, so it guards the MCP endpoint and every route. */
@Injectable()
export class ApiKeyGuard implements CanActivate {
  constructor(@InjectRepository(User) private readonly users: Repository<User>) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<ShopRequest>();
    const apiKey = request.headers.authorization?.replace(/^Bearer /, "");
    request.user = apiKey ? await this.users.findOneBy({ apiKey }) : null;
    if (!request.user) throw new UnauthorizedException();
    return true;
  }
}

@Injectable()
export class StaffGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    return context.switchToHttp().getRequest<ShopRequest>().user?.isStaff === true;
  }
}
