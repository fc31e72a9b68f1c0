import { Component, type ReactNode } from 'react';
import { type ErrorInfo, errorInfoOf } from '#shared/errors';

interface BoundaryProps {
  /** Shown in place of children that could not be drawn. */
  fallback: (problem: ErrorInfo, retry: () => void) => ReactNode;
  children: ReactNode;
}

export class Boundary extends Component<BoundaryProps, { problem?: ErrorInfo }> {
  override state: { problem?: ErrorInfo } = {};

  static getDerivedStateFromError(error: unknown): { problem: ErrorInfo } {
    return { problem: errorInfoOf(error) };
  }

  override render(): ReactNode {
    const { problem } = this.state;
    return problem
      ? this.props.fallback(problem, () => this.setState({ problem: undefined }))
      : this.props.children;
  }
}
