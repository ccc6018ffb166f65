"""The routes, one module for each subject."""

from fulmine_gateway.web.routes import (
    alerts,
    commands,
    dashboard,
    devices,
    eeg,
    events,
    faces,
    frames,
    health,
    labels,
    metrics,
    people,
    power,
    rollouts,
    streams,
)

MODULES = (
    alerts,
    commands,
    dashboard,
    devices,
    eeg,
    events,
    faces,
    frames,
    health,
    labels,
    metrics,
    people,
    power,
    rollouts,
    streams,
)
