//! Small numbers for a plan's resources, and C strings for its labels.

use std::ffi::{CString, c_char};

use rustc_hash::FxHashMap;
use voxlight::plan::{Buffer, Resource, Texture, TextureDesc};

use crate::boundary::{Result, c_string, internal, invalid};
use crate::context::{VxFormat, VxResource, VxResourceKind};
use crate::math::VxUVec3;

const IMPORTED: VxResource = VxResource {
    kind: VxResourceKind::Imported,
    format: VxFormat::R32Uint,
    size: VxUVec3 { x: 0, y: 0, z: 0 },
    mips: 0,
    bytes: 0,
    label: c"imported".as_ptr(),
};

struct Entry {
    /// `None` once it is freed.
    resource: Option<Resource>,
    description: VxResource,
    is_the_hosts: bool,
}

#[derive(Default)]
pub struct Registry {
    /// Number 1 comes first.
    entries: Vec<Entry>,
    numbers: FxHashMap<Resource, u32>,
    /// Numbers freed in the list being filled, in the list last taken, and before.
    freed: Vec<u32>,
    retired: Vec<u32>,
    spare: Vec<u32>,
    labels: FxHashMap<&'static str, CString>,
}

impl Registry {
    pub fn label(&mut self, label: &'static str) -> *const c_char {
        self.labels.entry(label).or_insert_with(|| c_string(label)).as_ptr()
    }

    pub fn add_buffer(&mut self, buffer: Buffer, label: &'static str) -> u32 {
        let (kind, label) = (VxResourceKind::Buffer, self.label(label));
        self.add(buffer.into(), VxResource { kind, bytes: buffer.size(), label, ..IMPORTED })
    }

    pub fn add_texture(&mut self, texture: Texture, label: &'static str, desc: TextureDesc) -> u32 {
        let description = VxResource {
            kind: if desc.volume { VxResourceKind::Volume } else { VxResourceKind::Image },
            format: desc.format.into(),
            size: desc.size.into(),
            mips: desc.mips,
            bytes: desc.bytes(),
            label: self.label(label),
        };
        self.add(texture.into(), description)
    }

    pub fn import(&mut self) -> u32 {
        let number = self.add(Texture::external().into(), IMPORTED);
        self.hand_over(number);
        number
    }

    fn add(&mut self, resource: Resource, description: VxResource) -> u32 {
        let entry = Entry { resource: Some(resource), description, is_the_hosts: false };
        let number = self.spare.pop().unwrap_or(self.entries.len() as u32 + 1);
        match self.entries.get_mut(number as usize - 1) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
        self.numbers.insert(resource, number);
        number
    }

    pub fn hand_over(&mut self, number: u32) {
        self.entries[number as usize - 1].is_the_hosts = true;
    }

    pub fn take_back(&self, number: u32) -> Result<Resource> {
        let entry = self.entry(number).filter(|entry| entry.is_the_hosts);
        let resource = entry.and_then(|entry| entry.resource);
        resource.ok_or_else(|| invalid(format!("texture {number} is not the host's to free")))
    }

    /// `None` for a placeholder that was never created.
    pub fn free(&mut self, resource: Resource) -> Option<u32> {
        let number = self.numbers.remove(&resource)?;
        self.entries[number as usize - 1].resource = None;
        self.freed.push(number);
        Some(number)
    }

    /// Called as a list is taken: the host is done with the one before.
    pub fn recycle(&mut self) {
        self.spare.append(&mut self.retired);
        self.retired.append(&mut self.freed);
    }

    pub fn number(&self, resource: Resource) -> Result<u32> {
        let number = self.numbers.get(&resource).copied();
        number.ok_or_else(|| internal(format!("a plan uses {resource:?}, which does not exist")))
    }

    pub fn describe(&self, number: u32) -> Result<VxResource> {
        let description = self.entry(number).map(|entry| entry.description);
        description.ok_or_else(|| invalid(format!("there is no resource {number}")))
    }

    pub fn texture(&self, number: u32) -> Result<Texture> {
        match self.entry(number).and_then(|entry| entry.resource) {
            Some(Resource::Texture(texture)) => Ok(texture),
            _ => Err(invalid(format!("there is no texture {number}"))),
        }
    }

    fn entry(&self, number: u32) -> Option<&Entry> {
        self.entries.get((number as usize).checked_sub(1)?)
    }
}
