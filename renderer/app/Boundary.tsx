import { Component, type ReactNode } from 'react';
import { type Problem, TapwardenError } from '../../shared/errors';

interface BoundaryProps {
  /** Shown in place of children that could not be drawn. */
  fallback: (problem: Problem, retry: () => void) => ReactNode;
  children: ReactNode;
}

export class Boundary extends Component<BoundaryProps, { problem?: Problem }> {
  override state: { problem?: Problem } = {};

  static getDerivedStateFromError(error: unknown): { problem: Problem } {
    return { problem: TapwardenError.from(error).problem };
  }

  override render(): ReactNode {
    const { problem } = this.state;
    return problem
      ? this.props.fallback(problem, () => this.setState({ problem: undefined }))
      : this.props.children;
  }
}
