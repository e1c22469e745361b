//! WGSL that was written against the release. No tool that compares Rust interfaces sees these names.

use shingle::glam::vec2;
use shingle::interop::DrawSource;
use shingle::{Backend, Body, ContactHook, HookContact, Link, Result, World, wgpu};

use crate::interop::seen_by_shader;
use crate::worlds::{builder, device_with, floor};

on_both_backends!(
    fn released_drawing_shader_sees_what_reads_do(backend: Backend) -> Result<()> {
        let shared = device_with(wgpu::Limits::default());
        let mut world = World::builder().backend(backend).device(shared.clone()).build()?;
        let ball = Body::circle(0.5).at(3.0, 0.495).velocity(2.0, 0.0).mass(4.0).layer(5).mask(3).tag(9 << 32 | 7);
        let bodies = world.add_all([floor(), ball, Body::rect(1.0, 1.0).at(20.0, 5.0)])?;
        let link = world.add_link(Link::rod(bodies[2], vec2(20.0, 8.0), 3.0))?;
        world.step_by(10)?;

        let (state, contact, force) = (world.state(bodies[1])?, world.contacts()?[0], world.link_state(link)?.force);
        let expected = [
            [state.position, state.previous, state.velocity].map(|vector| vector.to_array()).as_flattened(),
            &[0.5, 0.5, 0.25, 5.0, 3.0, 1.0, 7.0, 9.0],
            &[1.0, 1.0, 1.0, 0.0, 0.0, 0.0],
            &[contact.impulse, contact.depth, 0.0, 0.0, 1.0],
            &[2.0, 20.0, 8.0, 3.0, force, 1.0, 1.0],
        ]
        .concat();
        assert!(contact.impulse > 0.0 && force > 0.0);
        let buffers = DrawSource::new(&shared).buffers(&mut world)?;
        let shader = include_str!("../../fixtures/released-drawing.wgsl");
        assert_eq!(seen_by_shader(&shared, shader, &buffers, expected.len()), expected);
        Ok(())
    }

    fn released_hook_drives_a_belt(backend: Backend) -> Result<()> {
        let twin = |contact: &mut HookContact| {
            (contact.enabled, contact.restitution) = (contact.tag_a == 7 && contact.tag_b >> 32 == 9, 0.0);
            if contact.ongoing && contact.normal.y < -0.9 && contact.depth < 0.1 {
                (contact.friction, contact.surface_speed) = (1.0, 2.0);
            }
        };
        let mut world = builder(backend).build()?;
        world.set_contact_hook(Some(
            ContactHook::new().closure(twin).wgsl(include_str!("../../fixtures/released-hook.wgsl")),
        ))?;
        let parcel = Body::rect(1.0, 1.0).restitution(1.0);
        let bodies = world.add_all([floor().tag(7), parcel.at(0.0, 1.0).tag(9 << 32), parcel.at(-5.0, 1.0)])?;
        world.step_by(60)?;
        assert_near!(world.velocity(bodies[1])?, vec2(2.0, 0.0), 0.01);
        assert!(world.position(bodies[2])?.y < -3.0);
        Ok(())
    }
);
