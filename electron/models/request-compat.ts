import { type Effort, providerDefaults } from '#shared/providers';
import type { Request } from './client';
import type { ModelConfig } from './model-config';

/** The optional parts of a chat completion request, which servers differ on. Each is changed or dropped once a server objects. */
export class RequestCompat {
  private format: 'json_schema' | 'json_object' | undefined;
  private limitParameters: string[];
  private asksForUsage = true;
  private setsTemperature = true;
  private effort: Effort | undefined;

  constructor(
    { provider, effort }: ModelConfig,
    public streams: boolean,
  ) {
    const { format, limitParameter, effort: usualEffort } = providerDefaults(provider);
    this.format = format;
    this.effort = effort ?? usualEffort;
    this.limitParameters = [...new Set([limitParameter, 'max_tokens', 'max_completion_tokens'])];
  }

  /** The schema is not strict: OpenAI's strict form allows no optional arguments. */
  parameters({ schema, tools, maxTokens }: Request): Record<string, unknown> {
    const [limit] = this.limitParameters;
    const format =
      this.format === 'json_schema' ? { json_schema: { name: 'reply', strict: false, schema } } : {};
    return {
      ...(limit && { [limit]: maxTokens }),
      ...(this.setsTemperature && { temperature: 0 }),
      ...(this.effort && { reasoning_effort: this.effort }),
      ...(tools && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
      ...(schema && this.format && { response_format: { type: this.format, ...format } }),
      ...(this.streams && this.asksForUsage && { stream_options: { include_usage: true } }),
    };
  }

  /** Drops the parameter that the server's error names. False if it names none that is still sent. */
  adaptTo(issue: string): boolean {
    const [limit] = this.limitParameters;
    if (limit && issue.includes(limit)) this.limitParameters.shift();
    else if (this.setsTemperature && issue.includes('temperature')) this.setsTemperature = false;
    else if (this.effort && /reasoning|think/i.test(issue)) this.effort = undefined;
    else if (this.streams && this.asksForUsage && /stream_options|include_usage/.test(issue))
      this.asksForUsage = false;
    else if (
      this.format &&
      /response.format|json.(object|mode)|schema|additionalProperties|structured|grammar/i.test(issue)
    )
      this.format = this.format === 'json_schema' ? 'json_object' : undefined;
    else if (this.streams && /\bstream(ing)?\b/i.test(issue)) this.streams = false;
    else return false;
    return true;
  }

  /** For a server that rejects a request without naming a parameter. The token limit stays, because the cost cap depends on it. */
  usePlainRequests(): boolean {
    const hadExtras = (this.format ?? this.effort) !== undefined || this.asksForUsage || this.setsTemperature;
    this.format = this.effort = undefined;
    this.asksForUsage = this.setsTemperature = false;
    return hadExtras;
  }
}
