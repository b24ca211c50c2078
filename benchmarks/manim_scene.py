"""The plain benchmark scene in manim: 200 points, a tinted half-plane and a trace with a cursor.

200 frames: manim render manim_scene.py Plain -r 1280,720 --fps 25 --format gif --disable_caching
"""

import numpy as np
from manim import (
    LEFT,
    ORIGIN,
    RIGHT,
    UP,
    Axes,
    Dot,
    Line,
    Polygon,
    Scene,
    Text,
    ValueTracker,
    VGroup,
    linear,
)


class Plain(Scene):
    def construct(self):
        points = np.random.default_rng(0).normal(0, 1, (200, 2))
        plane = Axes(x_range=[-4, 4], y_range=[-3, 3], x_length=7, y_length=5.5).to_edge(LEFT)
        trace = Axes(x_range=[0, 200, 50], y_range=[0, 5], x_length=4.5, y_length=4).to_edge(RIGHT)
        self.add(plane, trace, trace.plot(lambda k: 2 + np.sin(k / 9)))
        self.add(*[Dot(plane.c2p(*point), radius=0.04) for point in points])
        self.add(Text("Perceptron", font_size=30).to_edge(UP))
        step, line, cursor = ValueTracker(0), Line(), Dot()
        tint = Polygon(ORIGIN, UP, LEFT, fill_opacity=0.2, stroke_width=0)

        def place(_):
            angle = step.get_value() / 9
            along = 3 * np.array([np.cos(angle), np.sin(angle)])
            across = 2 * np.array([-np.sin(angle), np.cos(angle)])
            corners = [
                plane.c2p(*c) for c in (along, -along, across - along, across + along, along)
            ]
            line.put_start_and_end_on(*corners[:2])
            tint.set_points_as_corners(corners)
            cursor.move_to(trace.c2p(step.get_value(), 2 + np.sin(angle)))

        self.add(VGroup(tint, line, cursor).add_updater(place))
        self.play(step.animate.set_value(200), run_time=8, rate_func=linear)
