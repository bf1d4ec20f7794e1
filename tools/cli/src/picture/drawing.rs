//! A picture as plain data, in pixels from the top left.

pub type Pixel = [f32; 2];

/// Red, green, blue and opacity, as `0xRRGGBBAA`.
#[derive(Clone, Copy)]
pub struct Colour(pub u32);

impl Colour {
    pub fn channels(self) -> [u8; 4] {
        self.0.to_be_bytes()
    }

    /// Mixed with white by `light`, up to 1, or with black, down to -1.
    pub fn lit(self, light: f32) -> Self {
        let [red, green, blue, opacity] = self.channels();
        let goal = if light > 0.0 { 255.0 } else { 0.0 };
        let mix = |value: u8| (f32::from(value) + (goal - f32::from(value)) * light.abs()) as u8;
        Self(u32::from_be_bytes([mix(red), mix(green), mix(blue), opacity]))
    }
}

/// How figures are painted. Lines have round ends and joins, and a width in pixels.
#[derive(Clone, Copy)]
pub enum Pen {
    Fill,
    Line(f32),
    Dashed(f32),
}

impl Pen {
    /// The length of a dash, and of a gap, in line widths.
    pub const DASH: f32 = 2.5;
}

/// Rings to fill or polylines to stroke.
#[derive(Clone, Default)]
pub struct Figures {
    points: Vec<Pixel>,
    ends: Vec<usize>,
}

impl Figures {
    pub fn one(points: impl IntoIterator<Item = Pixel>) -> Self {
        let mut figures = Self::default();
        figures.push(points);
        figures
    }

    pub fn push(&mut self, points: impl IntoIterator<Item = Pixel>) {
        let start = self.points.len();
        self.points.extend(points);
        if self.points.len() > start {
            self.ends.push(self.points.len());
        }
    }

    /// Each figure's first point and its others.
    pub fn iter(&self) -> impl Iterator<Item = (&Pixel, &[Pixel])> {
        let starts = [&0].into_iter().chain(&self.ends);
        starts.zip(&self.ends).filter_map(|(&start, &end)| self.points[start..end].split_first())
    }
}

/// Figures that are painted as one, so that no seam shows between those that touch.
pub struct Mark {
    /// What it shows: its class in SVG.
    pub name: &'static str,
    pub pen: Pen,
    pub colour: Colour,
    pub figures: Figures,
}

pub struct Drawing {
    /// Width and height.
    pub size: [u32; 2],
    pub background: Colour,
    /// From back to front.
    pub marks: Vec<Mark>,
}

impl Drawing {
    /// Paints another drawing's marks, with its top left corner at `corner`.
    pub fn paste(&mut self, other: Self, corner: Pixel) {
        for mut mark in other.marks {
            for point in &mut mark.figures.points {
                *point = [point[0] + corner[0], point[1] + corner[1]];
            }
            self.marks.push(mark);
        }
    }

    /// Paints `figures` over what is there.
    pub fn add(&mut self, name: &'static str, pen: Pen, colour: Colour, figures: Figures) {
        if !figures.ends.is_empty() {
            self.marks.push(Mark { name, pen, colour, figures });
        }
    }
}
