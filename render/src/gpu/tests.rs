//! Shows that validation is really on, since every other test relies on the absence of its messages.

use super::*;

/// The validation messages for two copies to the same bytes.
fn messages_from_two_writes(with_barrier: bool) -> Vec<String> {
    let instance = VulkanInstance::new(&[], true, None).unwrap_or_else(|error| panic!("{error}"));
    let log = instance.log.clone();
    {
        let device = Device::new(instance, None, &crate::Options::default(), None).unwrap();
        let buffer = Buffer::on_device(&device, 4, ash::vk::BufferUsageFlags::VERTEX_BUFFER).unwrap();
        let mut queue = GpuQueue::new(&device).unwrap();
        let commands = queue.record().unwrap();
        commands.upload(&buffer, &[(0, &[1; 4])]).unwrap();
        if with_barrier {
            commands.barrier(Access::COPY_TO, Access::COPY_TO);
        }
        commands.upload(&buffer, &[(0, &[2; 4])]).unwrap();
        queue.submit_and_wait().unwrap();
    }
    log.take()
}

#[test]
fn a_missing_barrier_is_reported() {
    assert_eq!(messages_from_two_writes(true), [""; 0]);
    let messages = messages_from_two_writes(false);
    assert!(messages.iter().any(|message| message.contains("WRITE-AFTER-WRITE")), "{messages:#?}");
}
