//! Fits Beverloo's law, flow = C (D − k)ⁿ, by least squares in the logarithm. Lengths are in grain diameters.

#[derive(Clone, Copy, Debug)]
pub struct Discharge {
    pub opening: f64,
    /// Grains a second.
    pub flow: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Law {
    pub coefficient: f64,
    /// k: the part of the opening, along its edges, through which nothing flows.
    pub dead_width: f64,
    pub exponent: f64,
}

impl Law {
    pub fn flow(&self, opening: f64) -> f64 {
        self.coefficient * (opening - self.dead_width).powf(self.exponent)
    }

    /// Fits C, k and n together. Taking k from a fit that assumes n = 1.5 would return 1.5 for almost any data.
    pub fn fit(discharges: &[Discharge]) -> Self {
        let narrowest = discharges.iter().map(|discharge| discharge.opening).fold(f64::INFINITY, f64::min);
        (-999..1000)
            .map(|permille| Self::fit_with_dead_width(discharges, narrowest * f64::from(permille) / 1000.0))
            .min_by(|a, b| a.squared_error(discharges).total_cmp(&b.squared_error(discharges)))
            .expect("the range of widths is not empty")
    }

    /// With k given, the law is a straight line in ln(D − k) and ln(flow).
    fn fit_with_dead_width(discharges: &[Discharge], dead_width: f64) -> Self {
        let mean = |term: &dyn Fn(f64, f64) -> f64| {
            let terms = discharges.iter().map(|each| term((each.opening - dead_width).ln(), each.flow.ln()));
            terms.sum::<f64>() / discharges.len() as f64
        };
        let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
        let exponent = mean(&|x, y| (x - mean_x) * (y - mean_y)) / mean(&|x, _| (x - mean_x).powi(2));
        Self { coefficient: (mean_y - exponent * mean_x).exp(), dead_width, exponent }
    }

    /// The standard error of n in [`fit`](Self::fit). It is wide, since a change in k can mimic one in n.
    pub fn exponent_error(&self, discharges: &[Discharge]) -> f64 {
        let count = discharges.len() as f64;
        let centred = |term: fn(f64) -> f64| {
            let terms = discharges.iter().map(|discharge| term(discharge.opening - self.dead_width));
            let mean = terms.clone().sum::<f64>() / count;
            terms.map(|value| value - mean).collect::<Vec<_>>()
        };
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        // Up to a factor, these are the derivatives of ln(flow) by n and by k.
        let (by_n, by_k) = (centred(f64::ln), centred(f64::recip));
        let leverage = dot(&by_n, &by_n) - dot(&by_n, &by_k).powi(2) / dot(&by_k, &by_k);
        (self.squared_error(discharges) / (count - 3.0) / leverage).sqrt()
    }

    fn squared_error(&self, discharges: &[Discharge]) -> f64 {
        discharges.iter().map(|discharge| (discharge.flow / self.flow(discharge.opening)).ln().powi(2)).sum()
    }
}

#[test]
fn fit_recovers_the_law_behind_the_data_whatever_its_exponent() {
    for exponent in [1.0, 1.5, 2.0] {
        let law = Law { coefficient: 3.0, dead_width: 1.7, exponent };
        let fitted = Law::fit(&[8.0, 12.0, 18.0, 26.0].map(|opening| Discharge { opening, flow: law.flow(opening) }));
        assert!((fitted.exponent - exponent).abs() < 0.01, "{fitted:?}");
        assert!((fitted.dead_width - law.dead_width).abs() < 0.02, "{fitted:?}");
    }
}
