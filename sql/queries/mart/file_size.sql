-- The bytes that the mart's blocks take. One row.
select used_blocks * block_size from pragma_database_size() where database_name = 'mart'
